import type { PlanOutline } from '../core/contract/sampling.ts';
import { integer, number } from '../core/reports/document/numbers.ts';
import {
  describeExtras,
  describeOutline,
  describeSelection,
  forecastCaveats,
  forecastRows,
} from '../core/sampling/describe.ts';
import type { Forecast } from '../core/sampling/forecast.ts';
import { counted } from '../core/util/plural.ts';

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
