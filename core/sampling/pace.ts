import type { RaterProgress } from '../contract/sampling.ts';

/** With fewer timed labels than this, no time is forecast. */
const FEWEST_TIMED = 5;

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 1) return 'under 1 s';
  if (seconds < 100) return `${seconds} s`;
  const minutes = ms / 60_000;
  if (minutes < 100) return `${minutes.toFixed(minutes < 10 ? 1 : 0)} min`;
  return `${(minutes / 60).toFixed(1)} h`;
}

/** The time that the rater still needs, at their mean pace so far. */
export function timeLeft({ pace, total, done, hasLeft }: RaterProgress): number | null {
  if (!pace || pace.labels < FEWEST_TIMED || done >= total || hasLeft) return null;
  return ((total - done) * pace.totalMs) / pace.labels;
}
