import { integer } from '../reports/document/numbers.ts';

/**
 * Counts of a rater's turns, with practice and repeats. A turn is in at most one count besides
 * `total`.
 */
export interface Progress {
  total: number;
  done: number;
  skipped: number;
  /** Labels that are kept, but not done until a changed question is answered again. */
  askedAgain: number;
  /** Turns with two labels that differ, as from two computers. Neither counts until one is chosen. */
  conflicts: number;
}

/** A phrase for each reason that some turns are not done. */
export function remarksOnProgress({
  skipped,
  askedAgain,
  conflicts,
}: Omit<Progress, 'total' | 'done'>): string[] {
  const remarks: [number, string][] = [
    [skipped, 'skipped'],
    [askedAgain, 'kept, with a question to answer again'],
    [conflicts, 'with two labels that differ'],
  ];
  return remarks.flatMap(([count, what]) => (count > 0 ? `${integer(count)} ${what}` : []));
}
