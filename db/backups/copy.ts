import { closeSync, fdatasyncSync, openSync } from 'node:fs';
import type { Backup } from '../../core/contract/backups.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { integrityFaults } from '../integrity/check.ts';
import { contentFaults, damagedError } from '../integrity/damage.ts';
import { countLabels } from '../labels/labels.ts';
import { MIGRATIONS } from '../migrations/index.ts';
import { Connection } from '../sqlite/connection.ts';
import { knownFormat, openReader } from '../sqlite/open.ts';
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

/** Copies a study as of one moment, while others go on writing to it. */
export async function copySnapshot(study: string, copy: string): Promise<void> {
  const db = openReader(study);
  const file = openSync(copy, 'wx');
  try {
    // Outside a transaction, SQLite starts the copy again after every label. A packet has no log,
    // so there a transaction would make the label wait, which is worse.
    if (db.pragma('journal_mode') === 'wal') db.script('BEGIN');
    db.count('study');
    // One flush of the whole copy at the end would keep a label's own flush waiting behind it.
    await db.backUpTo(copy, () => fdatasyncSync(file));
  } finally {
    db.close();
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
    const faults = isChecked ? contentFaults(db) : [];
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
