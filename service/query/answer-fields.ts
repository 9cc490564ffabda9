import { RATING_TOPICS } from '../../core/changes/topics.ts';
import type { Chip } from '../../core/contract/library.ts';
import { describeValue } from '../../core/model/answers.ts';
import type { Value } from '../../core/model/label.ts';
import { hasOptions, type Question } from '../../core/model/rubric.ts';
import { formatScore, leaningOf, type SettledAnswer } from '../../core/model/verdict.ts';
import { fieldId, UNSURE_WITHIN } from '../../core/query/fields.ts';
import { type JudgeVersion, listSettledAnswers } from '../../db/judges/verdicts.ts';
import { countByRater } from '../../db/labels/labels.ts';
import { listLabelStatesOn, type SharedLabelState } from '../../db/library/library.ts';
import type { Catalog } from './catalog.ts';
import { ItemColumn } from './column.ts';
import { NONE, type QueryField, unionOf } from './field.ts';

/** One rater's or judge's answer on one item, or on one step of it. */
export interface GivenAnswer extends Pick<SettledAnswer, 'probability' | 'score' | 'scale'> {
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

function valuesOf({ status, value }: GivenAnswer): string[] {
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
  /** What it can have in place of an answer. */
  statuses: Exclude<GivenAnswer['status'], 'answered'>[];
  /** One item's answers, which takes no reading of the rest. */
  given(item: number): GivenAnswer[];
  /** Every item's answers, in a column for each rater or judge. */
  columns(): ItemColumn<GivenAnswer[]>[];
}

/** Filters by the options that were chosen. A cell counts each where there are several answers. */
export function answerField(
  catalog: Catalog,
  rater: string | null,
  question: Question,
  { statuses, given, columns, ...identity }: AnswerSource,
): QueryField {
  const remember = <Kept>(part: string, work: () => Kept) =>
    catalog.remember([part, identity.id, rater], RATING_TOPICS, work);
  const nameOf = (value: string) =>
    NO_ANSWER.get(value) ?? describeValue(question, question.type === 'step' ? +value : value);
  const place = (value: string) =>
    question.type === 'step' ? +value : question.options.findIndex(({ id }) => id === value);
  // A probability or score, or else the place on the scale, with the positive option highest.
  const rankOf = (answer: GivenAnswer) =>
    question.type === 'binary'
      ? (leaningOf(answer) ?? Number(answer.value === question.positive))
      : place(String(answer.value));
  const isRanked = question.type !== 'multiple' && question.type !== 'text';

  function meanRanks() {
    const add = ({ sum, count }: { sum: number; count: number }, more: GivenAnswer[]) => {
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
  const valuesIn = (column: ItemColumn<GivenAnswer[]>) =>
    column.derive('values', () =>
      column.map((all): readonly string[] => [...new Set(all.flatMap(valuesOf))]).merged(),
    );

  return {
    ...identity,
    group: question.title,
    look: question.type === 'text' ? 'text' : 'pills',
    isFacet: hasOptions(question),
    choices: [
      ...question.options.map(({ id }) => id),
      ...statuses.map((status) => `!${status}`),
      ...(question.type === 'multiple' ? ['!none'] : []),
    ],
    nameOf,
    values: () => remember('values', () => unionOf(columns().map(valuesIn))),
    ranks: isRanked ? () => remember('ranks', meanRanks) : undefined,
    cell({ key }) {
      const all = given(key);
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

/** The rater's own answers as they stand now. One that was withdrawn after a reveal still counts. */
function ownField(catalog: Catalog, rater: string, question: Question, name: string): QueryField {
  const labelStateOn = (key: number) =>
    listLabelStatesOn(catalog.db, key).find((labelState) => labelState.rater === rater);
  const givenIn = (labelState: SharedLabelState | null = null): GivenAnswer[] =>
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
    statuses: ['unsure', 'conflict'],
    given: (key) => givenIn(labelStateOn(key)),
    columns: () => [catalog.labelStatesOf(rater, 'rating').map(givenIn)],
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

/** Whether any judge's probability, or its score on a known range, is near a half. */
function confidenceField(
  catalog: Catalog,
  { id, title }: Question,
  name: string,
  judges: QueryField[],
): QueryField {
  const isUnsure = (leaning: number | null) =>
    leaning !== null && Math.abs(leaning - 0.5) <= UNSURE_WITHIN;
  const unsureOf = (judge: QueryField) =>
    judge
      .ranks?.()
      .map((leaning): readonly string[] => (isUnsure(leaning) ? ['unsure'] : NONE))
      .merged() ?? [];
  return {
    id: fieldId.answer('confidence', id),
    name,
    group: title,
    reveals: ['verdicts'],
    look: 'pills',
    isFacet: true,
    choices: ['unsure'],
    nameOf: () => 'A judge is unsure',
    values: () =>
      catalog.remember(['confidence', id], RATING_TOPICS, () => unionOf(judges.flatMap(unsureOf))),
  };
}

/** Who answered one question, and how. `named` words a column's heading. */
export function answerFields(
  catalog: Catalog,
  rater: string | null,
  question: Question,
  judges: JudgeVersion[],
  named: (who: string) => string,
): QueryField[] {
  const { db } = catalog;
  const isAsked = (answer: { question: string }) => answer.question === question.id;
  const byRater = (by: string, labelState: SharedLabelState | null): GivenAnswer[] =>
    (labelState?.ratings ?? []).filter(isAsked).map(({ status, value }) => ({ by, status, value }));
  const byJudge = ({ name: by }: JudgeVersion, answers: SettledAnswer[]): GivenAnswer[] =>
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
    statuses: ['unsure', 'failed', 'conflict'],
    given: (key) =>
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
      name: named(rater === null ? 'Raters' : 'Other raters'),
      reveals: ['labels'],
      statuses: ['unsure', 'conflict'],
      given: (key) =>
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
  const fieldOf = (source: AnswerSource) => answerField(catalog, rater, question, source);
  const byJudges = judges.map((judge) => {
    const id = fieldId.judge('judge', judge.name, question.id);
    return fieldOf({ id, name: named(judge.name), ...ofJudges([judge]) });
  });
  const hasConfidence = question.type === 'binary' && judges.length > 0;
  return [
    ...(rater === null ? [] : [ownField(catalog, rater, question, named('Your label'))]),
    ...sources.map(fieldOf),
    ...byJudges,
    ...(hasConfidence ? [confidenceField(catalog, question, named('Confidence'), byJudges)] : []),
  ];
}
