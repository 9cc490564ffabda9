import type { Estimate } from './types.ts';

/** The fields that together tell an element of a list from the other elements. */
const IDENTITIES = [
  'option',
  'scale',
  'rater',
  'raters',
  'judge',
  'title',
  'by',
  'name',
  'upper',
  'run',
  'experiment',
  'runs',
  'source',
  'kind',
];

export function member(container: unknown, key: string): unknown {
  const has = typeof container === 'object' && container !== null && Object.hasOwn(container, key);
  return has ? Reflect.get(container, key) : undefined;
}

export function isEstimate(part: object): part is Estimate {
  return 'value' in part && ('low' in part || 'reason' in part);
}

/**
 * A key that identifies a list's element in another report on the same study. Empty if it has none.
 */
export function elementKey(element: unknown): string {
  // Only in a comparison is `judges` a pair of names.
  const keys = member(element, 'difference') ? ['judges', ...IDENTITIES] : IDENTITIES;
  const names = keys.map((key) => member(element, key)).filter((each) => each !== undefined);
  return names.length > 0 ? JSON.stringify(names) : '';
}

/**
 * Rebuilds a part of the report with each estimate changed, given the matching estimate in each of
 * `others`.
 */
export function mapEstimates<Part>(
  part: Part,
  others: unknown[],
  change: (estimate: Estimate, others: unknown[]) => Estimate,
): Part {
  return rebuilt(part, others, change) as Part;
}

function rebuilt(
  part: unknown,
  others: unknown[],
  change: Parameters<typeof mapEstimates>[2],
): unknown {
  if (typeof part !== 'object' || part === null) return part;
  if (isEstimate(part)) return change(part, others);
  if (!Array.isArray(part)) {
    const inOthers = (key: string) => others.map((other) => member(other, key));
    return Object.fromEntries(
      Object.entries(part).map(([key, child]) => [key, rebuilt(child, inOthers(key), change)]),
    );
  }
  const lists = others.map(
    (list) => new Map(Array.isArray(list) ? list.map((each) => [elementKey(each), each]) : []),
  );
  return part.map((child: unknown) => {
    const identity = elementKey(child);
    return rebuilt(
      child,
      lists.map((list) => (identity === '' ? undefined : list.get(identity))),
      change,
    );
  });
}
