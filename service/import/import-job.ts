import { basename } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { ImportStatus } from '../../core/contract/transfer.ts';
import type { ImportOptions } from '../../core/import/entries.ts';
import type { Connection } from '../../db/connection.ts';
import { problemOf } from '../problems.ts';
import { readEntries } from '../readers/read-entries.ts';
import { EntryWriter, type StorableEntry } from './entry-writer.ts';
import { knownQuestions } from './study-questions.ts';

/** Short enough that a label submitted during an import waits only a few milliseconds. */
const BATCH_SIZE = 200;

export class ImportJob {
  status: ImportStatus = { state: 'running', file: '', share: 0, stored: 0 };
  readonly study: string;
  /** Never rejects: a failure is a status. */
  readonly ended: Promise<void>;
  private cancelled = false;

  constructor(db: Connection, paths: string[], options: ImportOptions) {
    this.study = db.path;
    const writer = new EntryWriter(db, paths.map((path) => basename(path)).join(', '), options);
    this.ended = this.run(db, writer, paths, options).then(
      () => {
        this.status = { state: this.cancelled ? 'cancelled' : 'finished', summary: writer.summary };
      },
      (error) => {
        this.status = { state: 'failed', summary: writer.summary, error: problemOf(error) };
      },
    );
  }

  cancel(): Promise<void> {
    this.cancelled = true;
    return this.ended;
  }

  private async run(db: Connection, writer: EntryWriter, paths: string[], options: ImportOptions) {
    const progress = { state: 'running' as const, file: '', share: 0, stored: 0 };
    this.status = progress;
    const batch: StorableEntry[] = [];
    for await (const entry of readEntries(paths, options, knownQuestions(db))) {
      if (this.cancelled) break;
      if (entry.kind === 'progress') {
        progress.file = entry.file;
        progress.share = entry.bytesTotal > 0 ? entry.bytesRead / entry.bytesTotal : 0;
      } else if (batch.push(entry) >= BATCH_SIZE) {
        progress.stored += batch.length;
        writer.write(batch.splice(0));
        await letOthersRun();
      }
    }
    writer.write(batch);
    writer.attachLooseRatings();
  }
}
