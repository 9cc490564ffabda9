/** `counted(3, 'trajectory')` is "3 trajectories". */
export function counted(count: number, noun: string): string {
  const plural = noun.endsWith('y') ? `${noun.slice(0, -1)}ies` : `${noun}s`;
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
}

/** Such as "a, b and c". */
export function listNames(names: string[]): string {
  return new Intl.ListFormat('en-GB').format(names);
}

/** Such as "3 labels and 1 verdict". Counts of zero are left out. */
export function listCounts(counts: [count: number, noun: string][]): string {
  const parts = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  return listNames(parts);
}
