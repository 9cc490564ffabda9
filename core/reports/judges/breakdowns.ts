import { meanOf } from '../../stats/task-mean.ts';
import { votesFor } from '../agreement/option-agreement.ts';
import { categoryFields, NO_VALUE, titleOf } from '../data/facets.ts';
import { compareNames, type Entry, fieldReader, type Population } from '../data/population.ts';
import {
  holds,
  type JudgeData,
  lacksReference,
  type QuestionData,
  type Unit,
} from '../data/question-data.ts';
import { shareOf } from '../estimates/to-estimate.ts';
import type { FieldValue, ReportField } from '../options.ts';
import { LENGTH_BANDS, lengthBandOf } from '../weighting/length-bands.ts';
import type { Breakdown, BreakdownKey } from './types.ts';

/** A way to split trajectories into rows. */
interface Split {
  by: BreakdownKey;
  title: string;
  valuesOf(entry: Entry): FieldValue[];
  /** The rows in order, if they have an order. */
  rows?: { value: string; name: string }[];
}

export type Breakdowns = Split[];

const MAX_FIELDS = 12;

/**
 * The breakdowns: by the rubric's other questions, by run and length, and by metadata that holds
 * categories.
 */
export function breakdownsFor(population: Population, questions: QuestionData[]): Breakdowns {
  const aboutRisk = (field: ReportField) => Number(/risk|failure|categor/i.test(titleOf(field)));
  const fields = categoryFields(population.dataset)
    .sort((a, b) => aboutRisk(b) - aboutRisk(a))
    .slice(0, MAX_FIELDS);
  return [
    ...questions
      .filter(({ question }) => question.scope === 'trajectory' && question.type !== 'binary')
      .filter(({ codebook }) => codebook.options.length > 0)
      .map(splitByAnswer),
    splitByField(population, { kind: 'run' }),
    SPLIT_BY_LENGTH,
    ...fields.map((field) => splitByField(population, field)),
  ];
}

/** Sorts the items that are or may be positive into rows once, and then gives any judge's recall in each row. */
export function recallBreakdowns(
  data: QuestionData,
  splits: Breakdowns,
): (judge: JudgeData) => Breakdown[] {
  const { positive } = data.codebook;
  const isMeasured = positive !== null && data.judges.length > 0;
  const positives = isMeasured
    ? data.units.filter((unit) => unit.reference === positive || lacksReference(unit))
    : [];
  const tables = splits.map(({ by, title, valuesOf, rows }) => {
    const byValue = new Map<FieldValue, Unit[]>();
    positives.forEach((unit) => {
      for (const value of valuesOf(unit.entry)) {
        if (!byValue.get(value)?.push(unit)) byValue.set(value, [unit]);
      }
    });
    const named = (value: FieldValue) => ({ value, name: value ?? NO_VALUE });
    return { by, title, byValue, rows: rows ?? [...byValue.keys()].sort(compareNames).map(named) };
  });
  return ({ byUnit, marked }) => {
    // A row may hold only items of low weight, and yet stand for misses among items of high weight.
    const heaviestAs: [number, number] = [0, 0];
    for (const { verdict, inclusion } of data.weighted === 'all' ? marked : []) {
      const side = verdict === positive ? 1 : 0;
      heaviestAs[side] = Math.max(heaviestAs[side], inclusion?.weight ?? 0);
    }
    const recallOf = (units: Unit[]) => {
      const answers = units.flatMap(({ index }) => byUnit[index] ?? []);
      const caught = meanOf(answers, ({ reference, verdict }) =>
        reference === positive ? verdict === positive : null,
      );
      return shareOf(Object.assign(caught, { heaviestAs }));
    };
    return tables
      .map(({ by, title, byValue, rows }) => ({
        by,
        title,
        rows: rows
          .map(({ value, name }) => ({
            value,
            name,
            recall: recallOf(byValue.get(value) ?? []),
          }))
          .filter(({ recall }) => recall.total > 0),
      }))
      .filter(({ rows }) => rows.some(({ value }) => value !== null));
  };
}

export const SPLIT_BY_LENGTH: Split = {
  by: { kind: 'length' },
  title: 'Length',
  rows: LENGTH_BANDS,
  valuesOf({ item: { stepCount } }) {
    const band = lengthBandOf(stepCount);
    return band ? [band.value] : [];
  },
};

export function splitByField({ dataset }: Population, field: ReportField): Split {
  return { by: field, title: titleOf(field), valuesOf: fieldReader(dataset, field) };
}

/**
 * Raters seldom pick exactly the same set, so without an adjudication, an option counts if half of
 * them chose it.
 */
export function splitByAnswer(data: QuestionData): Split {
  const { id, title, options } = data.question;
  const units = new Map(data.units.map((unit) => [unit.entry, unit]));
  const ids = data.codebook.options;
  return {
    by: { kind: 'question', question: id },
    title,
    rows: options.map((option) => ({ value: option.id, name: option.name })),
    valuesOf(entry) {
      const unit = units.get(entry);
      if (!unit) return [];
      const { source, reference, panel } = unit;
      if (source === 'adjudicated')
        return ids.filter((_, option) => holds(data, reference, option));
      const needed = Math.max(1, panel.votes.length / 2);
      return ids.filter((_, option) => votesFor(data, panel, option) >= needed);
    },
  };
}
