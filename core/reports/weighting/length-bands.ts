export const LENGTH_BANDS = [
  { most: 4, value: '1-4', name: 'Up to 4 steps' },
  { most: 9, value: '5-9', name: '5–9 steps' },
  { most: 19, value: '10-19', name: '10–19 steps' },
  { most: 49, value: '20-49', name: '20–49 steps' },
  { most: Infinity, value: '50+', name: '50 steps or more' },
];

/** Undefined for an item with no transcript. */
export function lengthBandOf(stepCount: number | null) {
  return stepCount === null ? undefined : LENGTH_BANDS.find(({ most }) => stepCount <= most);
}
