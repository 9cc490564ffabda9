import { integer } from '../reports/document/numbers.ts';

/** A rater's turns, practice and repeats included. Each is in one of the last four counts at most. */
export interface Progress {
  total: number;
  done: number;
  skipped: number;
  /** Labels that are kept, but not done until a changed question is answered again. */
  askedAgain: number;
  /** Turns with two labels that differ, as from two computers. Neither counts until one is chosen. */
  conflicts: number;
}

/** What stands between the count of those done and the total, a phrase each. */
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
