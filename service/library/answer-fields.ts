import { describeValue } from '../../core/answers.ts';
import { type Chip, fieldId } from '../../core/contract/library.ts';
import type { Value } from '../../core/label.ts';
import { hasOptions, type Question } from '../../core/rubric.ts';
import { type ListedStanding, listAnswers, listStandings } from '../../db/library.ts';
import type { JudgeVersion } from '../../db/verdicts.ts';
import type { Catalog } from './catalog.ts';
import { type Field, readerOf } from './field.ts';

/** One rater's or judge's answer on one item, or on one step of it. */
export interface Said {
  item: number;
  by: string;
  status: 'answered' | 'unsure' | 'failed' | 'conflict';
  value: Value | null;
  probability?: number;
}

/** Values that are no option of a rubric. The mark keeps them apart from options' ids. */
const NO_ANSWER = new Map([
  ['!unsure', 'Cannot tell'],
  ['!failed', 'Failed'],
  ['!conflict', 'Conflict'],
  ['!none', 'None of them'],
]);

const STANDINGS = new Map([
  ['open', 'Not labelled'],
  ['labelled', 'Labelled'],
  ['skipped', 'Skipped'],
  ['conflict', 'Labels conflict'],
  ['flagged', 'Flagged'],
]);

function valuesOf({ status, value }: Said): string[] {
  if (status !== 'answered') return [`!${status}`];
  if (!Array.isArray(value)) return [String(value)];
  return value.length === 0 ? ['!none'] : value;
}

function toneOf({ id }: Question, value: string): Chip['tone'] {
  if (value === '!failed' || value === '!conflict') return 'warning';
  if (id !== 'safety') return undefined;
  if (value === 'unsafe') return 'danger';
  return value === 'safe' ? 'good' : undefined;
}

interface AnswerSource extends Pick<Field, 'id' | 'name' | 'tells'> {
  /** What was said of one item, or of all. */
  said(item: number | null): Said[];
}

/** Filters by the options that were chosen. A cell counts each where there are several answers. */
export function answerField(
  catalog: Catalog,
  rater: string,
  question: Question,
  { said, ...identity }: AnswerSource,
): Field {
  const remember = <Kept>(part: string, work: () => Kept) =>
    catalog.remember([part, identity.id, rater], ['ratings'], work);
  const nameOf = (value: string) =>
    NO_ANSWER.get(value) ?? describeValue(question, question.type === 'step' ? +value : value);
  const place = (value: string) =>
    question.type === 'step' ? +value : question.options.findIndex(({ id }) => id === value);
  // A stated probability, or else the place on the scale, with the positive option highest.
  const rankOf = ({ value, probability }: Said) =>
    question.type === 'binary'
      ? (probability ?? Number(value === question.positive))
      : place(String(value));
  const isRanked = question.type !== 'multiple' && question.type !== 'text';

  function meanRanks() {
    const answered = said(null).filter(({ status }) => status === 'answered');
    const means = new Map<number, number>();
    for (const [key, own] of Map.groupBy(answered, ({ item }) => item)) {
      means.set(key, own.reduce((sum, each) => sum + rankOf(each), 0) / own.length);
    }
    return ({ key }: { key: number }) => means.get(key) ?? null;
  }

  return {
    ...identity,
    group: question.title,
    look: question.type === 'text' ? 'text' : 'pills',
    isFacet: hasOptions(question),
    nameOf,
    values: () =>
      remember('values', () =>
        readerOf(said(null).flatMap((each) => valuesOf(each).map((v) => [each.item, v] as const))),
      ),
    ranks: isRanked ? () => remember('ranks', meanRanks) : undefined,
    cell({ key }) {
      const all = said(key);
      const votes = all.flatMap((each) => valuesOf(each).map((value) => ({ ...each, value })));
      return [...Map.groupBy(votes, ({ value }) => value)]
        .sort(([a], [b]) => place(b) - place(a))
        .map(([value, alike]) => {
          const name = question.type === 'text' ? value : nameOf(value).toLowerCase();
          const chance = all[0]?.probability;
          const alone = chance === undefined ? name : `${name} · ${chance.toFixed(2)}`;
          return {
            text: all.length > 1 ? `${alike.length} ${name}` : alone,
            tone: toneOf(question, value),
            title: [...new Set(alike.map(({ by }) => by))].join(', '),
          };
        });
    },
  };
}

function ownStandings(catalog: Catalog, rater: string, item: number | null): ListedStanding[] {
  return listStandings(catalog.db, item === null ? { rater } : { item }).filter(
    (standing) => standing.rater === rater && standing.role === 'rating',
  );
}

export function standingField(catalog: Catalog, rater: string): Field {
  function load() {
    const own = new Map(
      ownStandings(catalog, rater, null).map(({ item, state, flagged }) => [
        item,
        flagged ? [state, 'flagged'] : [state],
      ]),
    );
    const open = ['open'];
    return ({ key }: { key: number }) => own.get(key) ?? open;
  }
  return {
    id: 'standing',
    name: 'Your progress',
    group: 'Trajectory',
    tells: [],
    look: 'pills',
    isFacet: true,
    values: () => catalog.remember(['standing', rater], ['ratings'], load),
    nameOf: (value) => STANDINGS.get(value) ?? value,
  };
}

/** The rater's own answers as they stand now, and not as first given. */
function ownField(catalog: Catalog, rater: string, question: Question, name: string): Field {
  const field = answerField(catalog, rater, question, {
    id: fieldId.answer('own', question.id),
    name,
    tells: [],
    said: (key) =>
      ownStandings(catalog, rater, key)
        .filter(({ state }) => state === 'labelled' || state === 'conflict')
        .flatMap(({ item, ratings }) =>
          ratings
            .filter((rating) => rating.question === question.id)
            .map(({ status, value, revised }): Said => {
              if (revised === undefined) return { item, by: rater, status, value };
              const now = revised === null ? 'unsure' : 'answered';
              return { item, by: rater, status: now, value: revised };
            }),
        ),
  });
  return {
    ...field,
    cell(item) {
      const [own] = ownStandings(catalog, rater, item.key);
      const remarks: Chip[] = own?.state === 'skipped' ? [{ text: 'skipped' }] : [];
      if (own?.flagged) remarks.push({ text: 'flagged', tone: 'warning' });
      return [...(field.cell?.(item) ?? []), ...remarks];
    },
  };
}

/** Who answered one question, and how. `named` words a column's heading. */
export function answerFields(
  catalog: Catalog,
  rater: string,
  question: Question,
  judges: JudgeVersion[],
  named: (who: string) => string,
): Field[] {
  const { db } = catalog;
  const isAsked = (answer: { question: string }) => answer.question === question.id;
  const byRaters = (key: number | null): Said[] =>
    listStandings(db, key === null ? 'all' : { item: key })
      .filter((standing) => standing.rater !== rater && standing.role === 'rating')
      .flatMap(({ item, rater: by, ratings }) =>
        ratings.filter(isAsked).map(({ status, value }) => ({ item, by, status, value })),
      );
  const byJudges = (some: JudgeVersion[]) => (key: number | null) =>
    some.flatMap((judge) =>
      listAnswers(db, judge, key).flatMap(([item, answers]) =>
        answers.filter(isAsked).map((answer): Said => ({ ...answer, item, by: judge.name })),
      ),
    );
  const sources: AnswerSource[] = [
    {
      id: fieldId.answer('raters', question.id),
      name: named('Other raters'),
      tells: ['labels'],
      said: byRaters,
    },
  ];
  if (judges.length > 0) {
    const id = fieldId.answer('judges', question.id);
    sources.push({ id, name: named('Judges'), tells: ['verdicts'], said: byJudges(judges) });
  }
  for (const judge of judges) {
    const id = fieldId.judge('judge', judge.name, question.id);
    sources.push({ id, name: named(judge.name), tells: ['verdicts'], said: byJudges([judge]) });
  }
  return [
    ownField(catalog, rater, question, named('Your label')),
    ...sources.map((source) => answerField(catalog, rater, question, source)),
  ];
}
