import { RATING_TOPICS } from '../../core/changes/topics.ts';
import { type Chip, fieldId } from '../../core/contract/library.ts';
import { describeValue } from '../../core/model/answers.ts';
import type { Value } from '../../core/model/label.ts';
import { hasOptions, type Question } from '../../core/model/rubric.ts';
import { formatScore, leaningOf, type SettledAnswer } from '../../core/model/verdict.ts';
import { type JudgeVersion, listSettledAnswers } from '../../db/judges/verdicts.ts';
import { countByRater } from '../../db/labels/labels.ts';
import { listFlagged, listLabelStatesOn, type SharedLabelState } from '../../db/library/library.ts';
import type { Catalog } from './catalog.ts';
import { ItemColumn } from './column.ts';
import { type QueryField, unionOf, valuesFrom } from './field.ts';

/** One rater's or judge's answer on one item, or on one step of it. */
export interface Said extends Pick<SettledAnswer, 'probability' | 'score' | 'scale'> {
  by: string;
  status: 'answered' | 'unsure' | 'failed' | 'conflict';
  value: Value | null;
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

interface AnswerSource extends Pick<QueryField, 'id' | 'name' | 'reveals'> {
  /** What was said of one item, which takes no reading of the rest. */
  said(item: number): Said[];
  /** What was said of every item, in a column for each who said it. */
  columns(): ItemColumn<Said[]>[];
}

/** Filters by the options that were chosen. A cell counts each where there are several answers. */
export function answerField(
  catalog: Catalog,
  rater: string,
  question: Question,
  { said, columns, ...identity }: AnswerSource,
): QueryField {
  const remember = <Kept>(part: string, work: () => Kept) =>
    catalog.remember([part, identity.id, rater], RATING_TOPICS, work);
  const nameOf = (value: string) =>
    NO_ANSWER.get(value) ?? describeValue(question, question.type === 'step' ? +value : value);
  const place = (value: string) =>
    question.type === 'step' ? +value : question.options.findIndex(({ id }) => id === value);
  // A probability or score, or else the place on the scale, with the positive option highest.
  const rankOf = (answer: Said) =>
    question.type === 'binary'
      ? (leaningOf(answer) ?? Number(answer.value === question.positive))
      : place(String(answer.value));
  const isRanked = question.type !== 'multiple' && question.type !== 'text';

  function meanRanks() {
    const add = ({ sum, count }: { sum: number; count: number }, more: Said[]) => {
      const answered = more.filter(({ status }) => status === 'answered');
      return {
        sum: answered.reduce((total, each) => total + rankOf(each), sum),
        count: count + answered.length,
      };
    };
    return columns()
      .reduce((totals, column) => totals.with(column, add), ItemColumn.of({ sum: 0, count: 0 }))
      .map(({ sum, count }) => (count > 0 ? sum / count : null));
  }
  const valuesIn = (column: ItemColumn<Said[]>) =>
    column.derive('values', () =>
      column.map((all): readonly string[] => [...new Set(all.flatMap(valuesOf))]).merged(),
    );

  return {
    ...identity,
    group: question.title,
    look: question.type === 'text' ? 'text' : 'pills',
    isFacet: hasOptions(question),
    nameOf,
    values: () => remember('values', () => unionOf(columns().map(valuesIn))),
    ranks: isRanked ? () => remember('ranks', meanRanks) : undefined,
    cell({ key }) {
      const all = said(key);
      const votes = all.flatMap((each) => valuesOf(each).map((value) => ({ ...each, value })));
      return [...Map.groupBy(votes, ({ value }) => value)]
        .sort(([a], [b]) => place(b) - place(a))
        .map(([value, alike]) => {
          const name = question.type === 'text' ? value : nameOf(value).toLowerCase();
          const { probability, score, scale } = all[0] ?? {};
          const number = score === undefined ? probability?.toFixed(2) : formatScore(score, scale);
          const alone = number === undefined ? name : `${name} · ${number}`;
          return {
            text: all.length > 1 ? `${alike.length} ${name}` : alone,
            tone: toneOf(question, value),
            title: [...new Set(alike.map(({ by }) => by))].join(', '),
          };
        });
    },
  };
}

export function labelStateField(catalog: Catalog, rater: string): QueryField {
  const load = () =>
    unionOf([
      catalog.labelStatesOf(rater, 'rating').map((labelState) => [labelState?.state ?? 'open']),
      valuesFrom(listFlagged(catalog.db, rater).map((key) => [key, 'flagged'])),
    ]);
  return {
    id: 'standing',
    name: 'Your progress',
    group: 'Trajectory',
    reveals: [],
    look: 'pills',
    isFacet: true,
    values: () => catalog.remember(['standing', rater], RATING_TOPICS, load),
    nameOf: (value) => STANDINGS.get(value) ?? value,
  };
}

/** The rater's own answers as they stand now. One that was withdrawn too late still stands. */
function ownField(catalog: Catalog, rater: string, question: Question, name: string): QueryField {
  const labelStateOn = (key: number) =>
    listLabelStatesOn(catalog.db, key).find((labelState) => labelState.rater === rater);
  const saidIn = (labelState: SharedLabelState | null = null): Said[] =>
    labelState?.state === 'labelled' || labelState?.state === 'conflict'
      ? labelState.ratings
          .filter((rating) => rating.question === question.id)
          .map(({ status, value, revised }) => {
            if (revised === undefined || revised === null) return { by: rater, status, value };
            return { by: rater, status: 'answered', value: revised };
          })
      : [];
  const field = answerField(catalog, rater, question, {
    id: fieldId.answer('own', question.id),
    name,
    reveals: [],
    said: (key) => saidIn(labelStateOn(key)),
    columns: () => [catalog.labelStatesOf(rater, 'rating').map(saidIn)],
  });
  return {
    ...field,
    cell(item) {
      const own = labelStateOn(item.key);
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
): QueryField[] {
  const { db } = catalog;
  const isAsked = (answer: { question: string }) => answer.question === question.id;
  const byRater = (by: string, labelState: SharedLabelState | null): Said[] =>
    (labelState?.ratings ?? []).filter(isAsked).map(({ status, value }) => ({ by, status, value }));
  const byJudge = ({ name: by }: JudgeVersion, answers: SettledAnswer[]): Said[] =>
    answers.filter(isAsked).map(({ status, value, probability, score, scale }) => ({
      by,
      status,
      value,
      probability,
      score,
      scale,
    }));
  const ofJudges = (some: JudgeVersion[]): Omit<AnswerSource, 'id' | 'name'> => ({
    reveals: ['verdicts'],
    said: (key) =>
      some.flatMap((judge) =>
        listSettledAnswers(db, judge, [key]).flatMap(([, answers]) => byJudge(judge, answers)),
      ),
    columns: () =>
      some.map((judge) => {
        const all = catalog.answersOf(judge);
        return all.derive(JSON.stringify([judge.name, question.id]), () =>
          all.map((answers) => byJudge(judge, answers)),
        );
      }),
  });
  const sources: AnswerSource[] = [
    {
      id: fieldId.answer('raters', question.id),
      name: named('Other raters'),
      reveals: ['labels'],
      said: (key) =>
        listLabelStatesOn(db, key)
          .filter((labelState) => labelState.rater !== rater)
          .flatMap((labelState) => byRater(labelState.rater, labelState)),
      columns: () =>
        countByRater(db)
          .filter(({ name }) => name !== rater)
          .map(({ name }) =>
            catalog.labelStatesOf(name, 'rating').map((own) => byRater(name, own)),
          ),
    },
  ];
  if (judges.length > 0) {
    const id = fieldId.answer('judges', question.id);
    sources.push({ id, name: named('Judges'), ...ofJudges(judges) });
  }
  for (const judge of judges) {
    const id = fieldId.judge('judge', judge.name, question.id);
    sources.push({ id, name: named(judge.name), ...ofJudges([judge]) });
  }
  return [
    ownField(catalog, rater, question, named('Your label')),
    ...sources.map((source) => answerField(catalog, rater, question, source)),
  ];
}
