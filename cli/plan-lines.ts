import type { PlanOutline } from '../core/contract/plans.ts';
import {
  describeExtras,
  describeOutline,
  describeSelection,
  forecastCaveats,
  forecastRows,
} from '../core/plan/describe.ts';
import type { Forecast } from '../core/plan/forecast.ts';
import { counted } from '../core/plural.ts';
import { integer, number } from '../core/present/numbers.ts';

export function outlineLines(outline: PlanOutline): string[] {
  const strata = outline.by.length === 0 ? [] : outline.strata;
  return [
    `${outline.name}: ${[describeSelection(outline), ...describeOutline(outline)].join(' ')}`,
    ...strata.map(
      ({ name, size, drawn }) =>
        `  ${name}: ${integer(drawn)} of ${integer(size)}, each with a chance of ${number(drawn / size, 'percent')}`,
    ),
    '',
    ...outline.parts.map((part) =>
      [`  ${part.rater}: ${counted(part.ratings, 'trajectory')}`, describeExtras(part)]
        .filter(Boolean)
        .join(', plus '),
    ),
  ];
}

export function forecastLines(expected: Forecast | null): string[] {
  if (!expected) return [];
  const rows = forecastRows(expected).map(
    ({ name, assumed, interval, basis }) =>
      `  ${name}${assumed && `, if ${assumed}`}: ${interval} (${basis})`,
  );
  return ['', 'The 95% intervals that these labels would buy:', ...rows, forecastCaveats(expected)];
}
