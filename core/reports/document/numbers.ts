import type { Estimate } from '../estimates/types.ts';

/** `fine` is for small differences. Percentages have one decimal in a table, and none in a sentence. */
export type Format = 'decimal' | 'fine' | 'percent' | 'wholePercent';

/** The decimal places of the underlying share. */
const PLACES: Record<Format, number> = { decimal: 2, fine: 3, wholePercent: 2, percent: 3 };
const MOST_PLACES = 4;
/** A smaller difference is floating-point error. */
const NOISE = 1e-12;
/** Values that mean "always", "never" or "chance", so no other value may be rounded to them. */
const ABSOLUTES = [-1, 0, 1];

const formatters = new Map<string, Intl.NumberFormat>();

/** Intl rounds the decimal digits, so 0.855 gives both 0.86 and 86%. `toFixed` would not. */
function rounded(value: number, format: Format, places: number): string {
  const key = `${format}${places}`;
  const isPercent = format === 'percent' || format === 'wholePercent';
  const digits = isPercent ? places - 2 : places;
  const formatter =
    formatters.get(key) ??
    new Intl.NumberFormat('en', {
      style: isPercent ? 'percent' : 'decimal',
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      signDisplay: 'negative',
    });
  formatters.set(key, formatter);
  return formatter.format(value).replace('-', '−');
}

export function number(value: number, format: Format = 'decimal', places = PLACES[format]): string {
  const text = rounded(value, format, places);
  const reached = ABSOLUTES.find(
    (absolute) => Math.abs(value - absolute) > NOISE && text === rounded(absolute, format, places),
  );
  if (reached === undefined) return text;
  if (places < MOST_PLACES) return number(value, format, places + 1);
  const side = Math.sign(value - reached);
  return (side < 0 ? '>' : '<') + rounded(reached + side * 10 ** -places, format, places);
}

export const percent = (value: number) => number(value, 'wholePercent');

export const integer = (count: number) => count.toLocaleString('en');

/** Adds digits until the ends differ, so that no interval seems to have zero width. */
export function interval(low: number, high: number, format: Format): string {
  let places = PLACES[format];
  while (places < 12 && rounded(low, format, places) === rounded(high, format, places)) places++;
  const [from, to] = [number(low, format, places), number(high, format, places)];
  const isPlain = /^\d/.test(from) && /^\d/.test(to);
  return isPlain ? `${from.replace('%', '')}–${to}` : `${from} to ${to}`;
}

/** For a sentence: "0.86 (0.79–0.91)". */
export function withInterval(estimate: Estimate, format: Format = 'decimal'): string {
  if (estimate.value === null) return 'undefined';
  const value = number(estimate.value, format);
  return estimate.low === null
    ? value
    : `${value} (${interval(estimate.low, estimate.high, format)})`;
}

/** Writes the value with as many digits as it takes to show which side of `limit` it is on. */
export function apartFrom(value: number, limit: number): string {
  if (Number.isInteger(value)) return String(value);
  for (let places = 3; places < 16; places++) {
    const text = value.toFixed(places);
    const isFaithful = [limit, ...ABSOLUTES].every(
      (mark) => Math.sign(Number(text) - mark) === Math.sign(value - mark),
    );
    if (isFaithful) return text;
  }
  return String(value);
}

export function pValue(p: number): string {
  return p < 0.001 ? '< 0.001' : apartFrom(p, 0.05);
}
