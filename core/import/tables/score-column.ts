import type { Question } from '../../model/rubric.ts';
import type { ScoreScale } from '../../model/verdict.ts';
import type { ImportOptions } from '../entries.ts';
import { meaningOfColumn, otherOption, settingFor } from './column-meaning.ts';
import type { ImportQuestions } from './import-questions.ts';
import { middleOf, numbersIn, rangeOf, type ScoredAnswer, scoredAnswer } from './score-scale.ts';
import { foldName, isBlankCell, outOfIn, quote } from './spelling.ts';

/** A number as it was written, with the option that the judge chose beside it, if any. */
export interface ScoreCell {
  column: string;
  text: string;
  label?: string;
}

export interface ScoreContext {
  judge: string;
  version: string;
  question: Question;
  importQuestions: ImportQuestions;
  options: ImportOptions;
}

export interface ScoreColumn {
  /** Undefined for a cell that holds no usable number. */
  answerOf(cell: ScoreCell): ScoredAnswer | undefined;
  /** How the numbers were read, where the user may not expect it. */
  notes: string[];
}

/**
 * With fewer labels of either kind than this, the direction of a probability cannot be inferred.
 */
const ENOUGH_LABELS = 3;

/**
 * Whether a judge's label column holds scores. Read cell by cell, its 0s and 1s would pass for
 * answers and all other numbers for failures.
 */
export function holdsScores(texts: string[], context: ScoreContext): boolean {
  const known = context.importQuestions.scaleOf(context);
  const given = texts.filter((text) => !isBlankCell(text));
  const numbers = numbersIn(given, known);
  if (numbers.size === 0) return false;
  if (known?.kind === 'score' && known.threshold !== undefined) return true;
  if (outOfIn([...numbers.keys()]) !== undefined) return true;
  const scores = given.flatMap((text) => numbers.get(text) ?? []);
  const between = scores.filter((number) => number !== 0 && number !== 1);
  return between.length > 0 && (scores.length > given.length / 2 || new Set(between).size > 1);
}

/** Reads all of one judge's numbers for a binary question on one scale, whatever file they are in. */
export function readScores(cells: ScoreCell[], context: ScoreContext): ScoreColumn {
  const { judge, question, importQuestions, options } = context;
  const known = importQuestions.scaleOf(context);
  const numbers = numbersIn(
    cells.map(({ text }) => text),
    known,
  );
  const usable = cells.filter(({ text }) => numbers.has(text));
  const numberOf = ({ text }: ScoreCell) => numbers.get(text) ?? 0;
  const outOf = outOfIn([...numbers.keys()]);
  const range = rangeOf(usable.map(numberOf), known, outOf);
  const isSameRange = known?.low === range.low && known.high === range.high;
  const scales = new Map<string, ScoreScale>();
  const notes: string[] = [];

  for (const [column, own] of Map.groupBy(usable, (cell) => cell.column)) {
    const needsLabels = own.some(({ label }) => label === undefined);
    const meaning = meaningOfColumn(column, question, options, true);
    const isProbability = /probability$/i.test(column) && meaning.source !== 'name';
    const shown = optionOfHighScores(own, numberOf, question, isProbability ? ENOUGH_LABELS : 1);
    const earlier =
      needsLabels && known?.threshold !== undefined && meaning.source === 'default'
        ? highOption(known, question)
        : undefined;
    // The judge's own labels outrank a setting for every column, but not a setting that names this
    // column.
    const isStated = Object.keys(options.trueMeans ?? {}).some(
      (name) => foldName(name) === foldName(column),
    );
    const means = isStated
      ? meaning.means
      : (shown ?? earlier ?? (isProbability ? question.positive : meaning.means));
    const threshold = needsLabels
      ? (settingFor(options.threshold, column, judge) ??
        (isSameRange ? known.threshold : undefined) ??
        (/log_?prob/i.test(column) ? Math.log(0.5) : middleOf(range)))
      : undefined;
    // A probability of the positive option beside its label is the documented case, and needs no
    // question.
    if (needsLabels || range.kind === 'score' || means !== question.positive) {
      importQuestions.noteColumn({ ...meaning, means: means ?? null, threshold });
    }
    if (!means) continue;
    const scale = { ...range, reversed: means !== question.positive, threshold, outOf };
    scales.set(column, scale);
    importQuestions.setScale(context, scale);
    notes.push(...describe(column, scale, context));
  }
  return {
    notes,
    answerOf: (cell) => {
      const [number, scale] = [numbers.get(cell.text), scales.get(cell.column)];
      return number === undefined || !scale
        ? undefined
        : scoredAnswer(number, scale, question, cell.label);
    },
  };
}

function highOption({ reversed }: ScoreScale, question: Question): string {
  return reversed ? otherOption(question, question.positive) : (question.positive ?? '');
}

/**
 * The option that high scores stand for, if the scores beside one label lie well above those beside
 * the other.
 */
function optionOfHighScores(
  cells: ScoreCell[],
  numberOf: (cell: ScoreCell) => number,
  { options }: Question,
  enough: number,
): string | undefined {
  const [first, second] = options.map(({ id }) => {
    const sorted = cells
      .filter(({ label }) => label === id)
      .map(numberOf)
      .sort((a, b) => a - b);
    const at = (share: number) => sorted[Math.round((sorted.length - 1) * share)] ?? Number.NaN;
    return sorted.length < enough ? undefined : { id, lower: at(0.1), upper: at(0.9) };
  });
  if (!first || !second) return undefined;
  if (first.lower >= second.upper && first.upper > second.lower) return first.id;
  return second.lower >= first.upper && second.upper > first.lower ? second.id : undefined;
}

function describe(column: string, scale: ScoreScale, { judge, question }: ScoreContext): string[] {
  const { kind, low, high, reversed, threshold } = scale;
  if (kind === 'probability' && !reversed && threshold === undefined) return [];
  const who = column === judge ? quote(judge) : `${quote(judge)}, in ${quote(column)},`;
  const option = quote(highOption(scale, question));
  const sentences = [
    kind === 'probability'
      ? `${who} gives numbers from 0 to 1, which were read as probabilities of ${option}.`
      : `${who} gives scores, which were read on a scale from ${low} to ${high}, with higher meaning ${option}.`,
    reversed &&
      `They are kept counted from the other end, so that higher means ${quote(question.positive ?? '')}.`,
    threshold !== undefined &&
      `With no label beside it, ${Number(threshold.toPrecision(4))} or more counts as ${option}. --threshold sets another threshold, and --true-means the direction.`,
  ];
  return [sentences.filter(Boolean).join(' ')];
}
