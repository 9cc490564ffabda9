import { basename } from 'node:path';
import type { ImportStatus } from '../../core/contract/transfer.ts';
import type { ImportOptions } from '../../core/import/entries.ts';
import { placeNewTasks } from '../../db/judges/split.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { paceOf, takePromptTurns } from '../runtime/pace.ts';
import { streamTask } from '../runtime/pool.ts';
import { problemOf } from '../runtime/problems.ts';
import { EntryWriter, type StorableEntry } from './entry-writer.ts';
import { knownQuestions } from './study-questions.ts';

/** A commit writes every page of an index that it touched, so a few large ones cost far less. */
const BATCHES_IN_A_COMMIT = 10;

export class ImportJob {
  status: ImportStatus = { state: 'running', file: '', share: 0, stored: 0 };
  readonly study: string;
  /** Never rejects: a failure is a status. */
  readonly ended: Promise<void>;
  private readonly cancellation = new AbortController();

  constructor(db: Connection, paths: string[], options: ImportOptions) {
    this.study = db.path;
    const writer = new EntryWriter(db, paths.map((path) => basename(path)).join(', '), options);
    this.ended = this.run(db, writer, paths, options).then(
      () => {
        const state = this.cancellation.signal.aborted ? 'cancelled' : 'finished';
        this.status = { state, summary: writer.summary };
      },
      (error) => {
        this.status = { state: 'failed', summary: writer.summary, error: problemOf(error) };
      },
    );
  }

  cancel(): Promise<void> {
    this.cancellation.abort();
    return this.ended;
  }

  private async run(db: Connection, writer: EntryWriter, paths: string[], options: ImportOptions) {
    const progress = { state: 'running' as const, file: '', share: 0, stored: 0 };
    this.status = progress;
    const { signal } = this.cancellation;
    const pace = paceOf(db);
    pace.noteJobStart();
    const waiting: StorableEntry[] = [];
    async function store(): Promise<void> {
      while (waiting.length > 0 && !signal.aborted) {
        await pace.takeTurn((milliseconds) => {
          if (!signal.aborted) progress.stored += writer.write(waiting, milliseconds);
        });
      }
    }

    let batches = 0;
    const request = { paths, options, known: knownQuestions(db) };
    try {
      for await (const batch of streamTask('import.read', request, { signal })) {
        for (const entry of batch) {
          if (entry.kind === 'progress') {
            progress.file = entry.file;
            progress.share = entry.bytesTotal > 0 ? entry.bytesRead / entry.bytesTotal : 0;
          } else waiting.push(entry);
        }
        if (++batches % BATCHES_IN_A_COMMIT === 0 || pace.isBesideRater) await store();
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    await store();
    writer.attachLooseRatings();
    // Duplicates count too: the import that stored them may have been killed before it got here.
    if (writer.summary.imported + writer.summary.duplicates > 0)
      await takePromptTurns(placeNewTasks(db));
  }
}
