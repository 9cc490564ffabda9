import { closeSync, fdatasyncSync, openSync } from 'node:fs';
import type { Backup } from '../../core/contract/backups.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { integrityFaults } from '../integrity/check.ts';
import { checksumFaults } from '../integrity/content-faults.ts';
import { damagedError } from '../integrity/damage.ts';
import { countLabels } from '../labels/labels.ts';
import { MIGRATIONS } from '../migrations/index.ts';
import { Connection } from '../sqlite/connection.ts';
import { knownFormat } from '../sqlite/open.ts';
import { readSettings } from '../study/settings.ts';

export interface CopyContents {
  /** Tells one study, or one rater's packet, from another that has had the same path. */
  owner: string;
  trajectories: number;
  labels: number;
}

/** With whatever is still in its log. */
export function studyBytes(db: Connection): number {
  return Number(db.pragma('page_count')) * Number(db.pragma('page_size'));
}

/** Copies a study while others go on writing to it. `afterStep` is told how many pages are done. */
export async function copySnapshot(
  snapshot: Connection,
  copy: string,
  afterStep: (done: number, total: number) => void,
): Promise<void> {
  // This query fixes the snapshot's moment. Without one, SQLite starts again after every label.
  snapshot.count('study');
  const file = openSync(copy, 'wx');
  try {
    await snapshot.backUpTo(copy, (done, total) => {
      // One flush of the whole copy at the end would keep a label's own flush waiting behind it.
      fdatasyncSync(file);
      afterStep(done, total);
    });
  } finally {
    closeSync(file);
  }
}

/** Reads every page of a copy that nobody else has open, and leaves it as one file. */
export function verifyCopy(copy: string, reason: Backup['reason']): CopyContents {
  const db = new Connection(copy, { fileMustExist: true });
  try {
    const [fault] = integrityFaults(db);
    if (fault !== undefined) throw new ConcordError('damaged', 'Some of its pages cannot be read.');
    // A rescue is all that is left of its study, and an older format has no checksums.
    const isChecked = reason !== 'rescue' && knownFormat(db) === MIGRATIONS.length;
    const faults = isChecked ? checksumFaults(db) : [];
    if (faults.length > 0) throw damagedError(faults);
    const { id, packetFor } = readSettings(db);
    return {
      owner: JSON.stringify([id, packetFor]),
      trajectories: db.count('items WHERE run IS NOT NULL'),
      labels: countLabels(db),
    };
  } finally {
    db.close();
  }
}
