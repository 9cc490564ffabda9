import type { Backup } from '../../core/contract/backups.ts';

const DAY_MS = 86_400_000;
const BUDGET_BYTES = 2e9;
/** Kept whatever their size. */
const FEWEST = 2;

export interface Dated extends Pick<Backup, 'takenAt' | 'reason' | 'bytes'> {
  owner: string;
}

/** The newest backup in each of the `count` latest groups. */
function newestOfEach<Kept>(backups: Kept[], count: number, groupOf: (backup: Kept) => unknown) {
  return [...Map.groupBy(backups, groupOf).values()].slice(0, count).flatMap((g) => g.slice(0, 1));
}

/**
 * Which of a folder's backups stay, given newest first. It counts days that have a backup, not days
 * of the calendar, so that a study which is left for a month does not lose its history at once.
 */
export function backupsToKeep<Kept extends Dated>(backups: Kept[]): Set<Kept> {
  const own = backups.filter(({ owner }) => owner === backups[0]?.owner);
  const because = (reason: Backup['reason']) => own.filter((backup) => backup.reason === reason);
  const period = (days: number) => (backup: Kept) =>
    Math.floor(Date.parse(backup.takenAt) / (days * DAY_MS));
  // A rescue, or the last backup of a file that once had this name, may be all that is left of it.
  const always = new Set([
    ...own.slice(0, FEWEST),
    ...because('rescue').slice(0, 1),
    ...newestOfEach(backups, 2, ({ owner }) => owner),
  ]);
  const byWorth = [
    ...because('manual').slice(0, 5),
    ...because('rescue').slice(0, 3),
    ...newestOfEach(own, 7, period(1)),
    ...newestOfEach(own, 4, period(7)),
    ...own.slice(0, 4),
  ];
  const kept = new Set<Kept>();
  let bytes = 0;
  for (const backup of new Set([...always, ...byWorth])) {
    if (!always.has(backup) && bytes + backup.bytes > BUDGET_BYTES) continue;
    kept.add(backup);
    bytes += backup.bytes;
  }
  return kept;
}
