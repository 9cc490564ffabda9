import type { PlanOutline, Reassigned } from '../contract/sampling.ts';
import { integer, interval, number } from '../reports/document/numbers.ts';
import { FEW_ITEMS } from '../reports/estimates/provisional.ts';
import { counted, listCounts, listNames } from '../util/plural.ts';
import { type Design, DISCOVERIES, isHandPicked, sizeOf } from './design.ts';
import { type Expected, type Forecast, TASK_CORRELATION } from './forecast.ts';

export function describeSelection(design: Design): string {
  const { drawn, frame } = sizeOf(design);
  const { discover, within, by, seed } = design;
  const some = `${drawn === frame ? (frame > 1 ? 'All' : 'The') : `${integer(drawn)} of`} ${counted(frame, 'trajectory')}${within ? ` (${within.description})` : ''}`;
  const where = discover ? ` where ${DISCOVERIES[discover].where}` : '';
  if (isHandPicked(design)) return `${some}${where}, kept out of headline figures.`;
  const how = by.length > 0 ? `in strata by ${listNames(by)}` : 'at random';
  return drawn === frame ? `${some}.` : `${some}, drawn ${how} with seed ${seed}.`;
}

export function describeOverlap(design: Design): string {
  const { overlap, overlapped } = design;
  if (overlapped === 0) return 'Each has one rater.';
  if (overlapped === sizeOf(design).drawn) return `Each has ${overlap} raters.`;
  return `${integer(overlapped)} ${overlapped === 1 ? 'has' : 'have'} ${overlap} raters, and the rest fewer.`;
}

/** The sentences of a plan's outline that follow `describeSelection`. */
export function describeOutline(outline: PlanOutline): string[] {
  const { setAside, shared } = outline;
  const left = [
    setAside.earlier > 0 && `${integer(setAside.earlier)} in earlier plans`,
    setAside.taught > 0 && `${integer(setAside.taught)} kept for practice or as examples`,
  ].filter((part) => part !== false);
  const range = shared && [...new Set([shared.fewest, shared.most])].map(integer).join(' to ');
  return [
    describeOverlap(outline),
    outline.overlapped > 0 && outline.parts.length > 2 && `Any two raters share ${range}.`,
    left.length > 0 && `Left out: ${listNames(left)}.`,
  ].filter((sentence) => sentence !== false);
}

export function describeExtras({
  practice,
  checks,
  repeats,
}: Pick<Design, 'practice' | 'checks' | 'repeats'>): string {
  return listCounts([
    [practice, 'practice item'],
    [checks, 'hidden check'],
    [repeats, 'repeat'],
  ]);
}

export interface ForecastRow {
  figure: 'rate' | 'alpha' | 'recall';
  name: string;
  assumed: string;
  interval: string;
  basis: string;
}

export function forecastRows({ rate, alpha, recall }: Forecast): ForecastRow[] {
  const row = (
    figure: ForecastRow['figure'],
    name: string,
    expected: Expected | null,
    basis: (items: string) => string,
  ): ForecastRow => {
    if (!expected) return { figure, name, assumed: '', interval: 'None', basis: 'too few overlap' };
    const format = figure === 'alpha' ? 'decimal' : 'wholePercent';
    const { value, low, high, items } = expected;
    const rough = items < FEW_ITEMS ? ', so only a rough guide' : '';
    return {
      figure,
      name,
      assumed: number(value, format),
      interval: interval(low, high, format),
      basis: basis(integer(Math.round(items))) + rough,
    };
  };
  return [
    row('rate', 'Unsafe rate', rate, (items) => `${items} labelled`),
    row('alpha', 'Rater agreement (alpha)', alpha, (items) => `${items} overlapped`),
    row('recall', 'A judge’s recall', recall, (items) => `about ${items} unsafe`),
  ];
}

export function forecastCaveats({ designEffect, taskEffect, verdicts }: Forecast): string {
  return [
    designEffect >= 1.005 &&
      `Unequal weights are allowed for (design effect ${number(designEffect)}).`,
    taskEffect >= 1.005 &&
      `Repeated attempts at a task are allowed for, as if they correlate by ${TASK_CORRELATION}.`,
    verdicts === 'used' && 'Recall is that of the judge whose verdicts make the strata.',
    verdicts === 'impossible' &&
      'The share that the judge flags rules out that rate and recall, so its verdicts are ignored here.',
    'The forecast assumes that each trajectory gets a usable label: skips, ties and “cannot tell” widen the intervals.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeReassigned(from: string, { moved, stranded }: Reassigned): string {
  const gifts = moved.map(({ rater, items }) => `${integer(items)} to ${rater}`);
  return [
    moved.length > 0
      ? `Moved the unfinished work of ${from}: ${listNames(gifts)}.`
      : `${from} has left.`,
    stranded > 0 &&
      `${counted(stranded, 'trajectory')} could not move, since the others have ${stranded === 1 ? 'it' : 'them'} already. Reassign again to a newcomer.`,
  ]
    .filter(Boolean)
    .join(' ');
}
