import type { Question } from '../../core/model/rubric.ts';
import type { JudgeVersion } from '../../db/judges/verdicts.ts';
import { countByRater } from '../../db/labels/labels.ts';
import { originReader } from '../../db/labels/origins.ts';
import type { Catalog } from './catalog.ts';
import { ItemColumn } from './column.ts';

/**
 * For each item, the key of the first item that has the same reference and errors on a question,
 * because it has the same answers, from the same queues, and is in the same part of the split.
 * Null for an item that has no answers and is in no part.
 */
export function lookalikes(catalog: Catalog, { id }: Question, judges: JudgeVersion[]) {
  const { db } = catalog;
  const isAsked = ({ question }: { question: string }) => question === id;
  const originOf = originReader(db);
  const traits: ItemColumn<unknown>[] = [];

  for (const { name } of countByRater(db)) {
    for (const role of ['rating', 'adjudication'] as const) {
      const all = catalog.labelStatesOf(name, role);
      const given = all.derive(`ratings ${id}`, () =>
        all.map((labelState) => labelState?.ratings.filter(isAsked) ?? []).merged(),
      );
      traits.push(given);
      // A label can count for another queue than the one that served it.
      const served = given.filter(catalog.keys, (own) => own.some(({ queue }) => queue !== null));
      const originsAt = (key: number) =>
        given.at(key).map(({ queue }) => originOf(key, name, queue));
      traits.push(
        ItemColumn.of(
          '',
          [...served],
          Array.from(served, (key) => originsAt(key).join()),
        ),
      );
    }
  }
  for (const judge of judges) {
    const all = catalog.answersOf(judge);
    traits.push(
      all.derive(`choices ${id}`, () =>
        all
          .map((answers) =>
            answers.filter(isAsked).map(({ step, status, value }) => [step, status, value]),
          )
          .merged(),
      ),
    );
  }
  const { split } = catalog;
  if (split) traits.push(split);

  return traits
    .filter(({ kinds }) => kinds.length > 1)
    .reduce((all, trait) => all.with(trait, () => null), ItemColumn.of<unknown>(null))
    .representatives();
}
