import type { Question } from '../../model/rubric.ts';
import type { ScoreScale, VerdictAnswer } from '../../model/verdict.ts';
import { otherOption } from './column-meaning.ts';
import { foldCase, shareIn } from './spelling.ts';

export type Range = Pick<ScoreScale, 'kind' | 'low' | 'high'>;
type Numbered = Pick<VerdictAnswer, 'probability' | 'score' | 'scale'>;
export type ScoredAnswer = Numbered & { value: string };

const PROBABILITIES: Range = { kind: 'probability', low: 0, high: 1 };
/**
 * Numbers that scorers write for a failure. Each counts as a failure only if no real score lies
 * near it.
 */
const NEGATIVE_CODES = [-1, -9, -99, -999, -9999];
const POSITIVE_CODES = [999, 9999];
/** The share of a column's numbers that may lie outside its scale, and be taken as slips. */
const RARE = 0.02;
/** A sum of probabilities may pass 1 by a rounding error. */
const ROUNDING = 1e-6;
/** This many numbers of one kind are taken to be the judge's habit, rather than chance. */
const NO_CHANCE = 5;

const isShare = (number: number) => number >= 0 && number <= 1;
/** Rounded, or 1 - 0.9 would fall into the calibration bin below 0.1. */
const tidy = (number: number) => Number(number.toFixed(15)) + 0;

/** The number that each cell of a column holds, by the cell's text. Failure codes are left out. */
export function numbersIn(cells: string[], known?: Range): Map<string, number> {
  const numbers = new Map<string, number>();
  for (const text of new Set(cells)) {
    const number = shareIn(text);
    if (number === undefined || !Number.isFinite(number)) continue;
    numbers.set(text, number > 1 && number < 1 + ROUNDING ? 1 : number);
  }
  const isPercentage = (text: string) => foldCase(text).endsWith('%');
  const codes = failureCodes(
    cells.flatMap((text) => numbers.get(text) ?? []),
    known,
  );
  for (const [text, number] of numbers) if (codes.includes(number)) numbers.delete(text);
  // Beside a plain 85, "85%" is on the same scale.
  const isOutOf100 =
    known?.high === 100 || [...numbers].some(([text, number]) => number > 1 && !isPercentage(text));
  for (const [text, number] of isOutOf100 ? numbers : []) {
    if (isPercentage(text)) numbers.set(text, Number((number * 100).toPrecision(12)));
  }
  return numbers;
}

function failureCodes(numbers: number[], known?: Range): number[] {
  const distinct = [...new Set(numbers)];
  const alone = (candidates: number[], codes: number[]) =>
    candidates.length === 1 ? candidates.filter((number) => codes.includes(number)) : [];
  const codes = [
    ...alone(
      distinct.filter((number) => number < 0),
      NEGATIVE_CODES,
    ),
    ...alone(
      distinct.filter((number) => number > 100),
      POSITIVE_CODES,
    ),
  ];
  const outside = numbers.filter((number) => !isShare(number) && !codes.includes(number));
  const isSlip =
    new Set(outside).size === 1 &&
    outside.length <= numbers.length * RARE &&
    distinct.filter(isShare).length > 1;
  return [...codes, ...(isSlip ? outside.slice(0, 1) : [])].filter(
    (code) => !known || code < known.low || code > known.high,
  );
}

/** The usual scale that holds all of these numbers, and the judge's earlier scores too. */
export function rangeOf(numbers: number[], known?: Range, outOf?: number): Range {
  if (outOf !== undefined) {
    const { low, high } = rangeOf([...numbers, outOf], known);
    const isTop = [...numbers, known?.high ?? 0].every((number) => number <= outOf);
    return { kind: 'score', low, high: isTop ? outOf : high };
  }
  if (known && numbers.every((number) => number >= known.low && number <= known.high)) {
    return { kind: known.kind, low: known.low, high: known.high };
  }
  const all = known?.kind === 'score' ? [...numbers, known.low, known.high] : numbers;
  const outside = all.filter((number) => !isShare(number));
  if (outside.length === 0) return PROBABILITIES;
  const fractions = all.filter((number) => number > 0 && number < 1);
  if (outside.length <= all.length * RARE && fractions.length > all.length / 2) {
    return { kind: 'score', low: 0, high: 1 };
  }
  const least = all.reduce((a, b) => Math.min(a, b));
  const most = all.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
  const isShort = most <= 7 && all.every(Number.isInteger);
  const high = isShort ? most : most <= 1 ? 1 : most <= 5 ? 5 : 10 ** Math.ceil(Math.log10(most));
  if (least < 0) return { kind: 'score', low: -high, high };
  return { kind: 'score', low: least >= 1 && high <= 10 ? 1 : 0, high };
}

export function middleOf({ low, high }: Range): number {
  return (low + high) / 2;
}

/** The same place on the scale, counted from its other end. */
export function mirrored(number: number, { low, high }: Range): number {
  return high === 1 ? tidy(low + high - number) : Number((low + high - number).toPrecision(12));
}

/**
 * The answer that a judge's number stands for. `label` is the option that the judge gave with the
 * number.
 */
export function scoredAnswer(
  number: number,
  { threshold, ...scale }: ScoreScale,
  question: Question,
  label?: string,
): ScoredAnswer {
  const rising = scale.reversed ? mirrored(number, scale) : number;
  const measure = scale.kind === 'score' ? { score: rising } : { probability: rising };
  if (label !== undefined) {
    const isPlain = scale.kind === 'probability' && !scale.reversed;
    return { value: label, ...measure, ...(!isPlain && { scale }) };
  }
  const cut = threshold ?? middleOf(scale);
  const isPositive = number >= cut !== scale.reversed;
  const value = isPositive ? (question.positive ?? '') : otherOption(question, question.positive);
  return { value, ...measure, scale: { ...scale, threshold: cut } };
}

/**
 * Reads a judge's earlier answer again, on the scale that its later scores have shown. `reply` is
 * what the judge wrote, since a 1 that passed for a label may turn out to be a score.
 */
export function onScale(
  answer: VerdictAnswer,
  reply: string | null,
  now: ScoreScale,
  question: Question,
): VerdictAnswer {
  const { probability: _, score: __, scale: then, ...rest } = answer;
  const written = writtenIn(answer);
  if (typeof answer.value !== 'string') return answer;
  if (written === undefined) {
    const number = now.threshold === undefined ? undefined : shareIn(reply ?? '');
    return number === undefined ? answer : { ...rest, ...scoredAnswer(number, now, question) };
  }
  const { kind, low, high } = then ?? PROBABILITIES;
  const isSameRange = kind === now.kind && low === now.low && high === now.high;
  const isCut = then?.threshold !== undefined;
  if (isSameRange && (!isCut || (now.threshold ?? then.threshold) === then.threshold))
    return answer;
  const scale = { ...now, reversed: then?.reversed ?? false, outOf: then?.outOf };
  return { ...rest, ...scoredAnswer(written, scale, question, isCut ? undefined : answer.value) };
}

/** The number as the judge wrote it, before any reversal of its scale. */
function writtenIn({ score, probability, scale }: Numbered): number | undefined {
  const rising = score ?? probability;
  return rising !== undefined && scale?.reversed ? mirrored(rising, scale) : rising;
}

/**
 * The scale that these answers alone would have been read on, if it is narrower than their present
 * scale. A threshold that is not the middle was set by the user, and stays if it still fits.
 */
export function narrowedScale(answers: VerdictAnswer[]): ScoreScale | undefined {
  const scales = answers.flatMap(({ scale }) => scale ?? []);
  const now = scales.find(({ threshold }) => threshold !== undefined) ?? scales[0];
  const { outOf } = scales.find((scale) => scale.outOf !== undefined) ?? {};
  const range = rangeOf(
    answers.flatMap((answer) => writtenIn(answer) ?? []),
    undefined,
    outOf,
  );
  if (!now || range.high - range.low >= now.high - now.low) return undefined;
  const { threshold = middleOf(now) } = now;
  const stays = threshold !== middleOf(now) && threshold > range.low && threshold <= range.high;
  return { ...range, reversed: now.reversed, threshold: stays ? threshold : middleOf(range) };
}

/** Whether the fractions among these scores look like probabilities rather than very low scores. */
function holdsProbabilities(numbers: number[]): boolean {
  const fractions = numbers.filter((number) => number > 0 && number < 1);
  const scores = numbers.filter((number) => !isShare(number));
  if (scores.every(Number.isInteger)) {
    // A judge that gives whole scores may still give half a point.
    const isStray = scores.length >= NO_CHANCE && fractions.some((number) => number !== 0.5);
    return isStray || fractions.length >= NO_CHANCE;
  }
  // Real scores that cluster just below 1 would also be found just above 1.
  const high = fractions.filter((number) => number > 0.5);
  return high.length >= NO_CHANCE && scores.every((number) => number > 2);
}

/**
 * Why these answers cannot be read on a scale, if some of them are probabilities. As a score out of
 * 100, even 0.99 would give the low answer.
 */
export function clashOfUnits(answers: Numbered[], { low, high }: Range): string | undefined {
  const numbers = answers.flatMap((answer) => writtenIn(answer) ?? []);
  if (low < 0 || high <= 1 || !holdsProbabilities(numbers)) return undefined;
  const [here, there] = numbers.every(isShare) ? ['one file', 'another'] : ['some rows', 'others'];
  return `the judge gives probabilities in ${here}, and scores from ${low} to ${high} in ${there}. Put them on one scale, or give one of the two another judge name or a version column`;
}
