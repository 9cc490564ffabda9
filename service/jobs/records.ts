import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type JobRecord, JobTable, openJobFile } from '../../db/jobs/job-table.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';

/** Finds a study's job records: those in the study, and those in the home folder. */
export class JobRecords {
  private readonly home: string;
  private homeFile: Connection | undefined;

  constructor(home: string) {
    this.home = home;
  }

  of(db: StudyConnection): { table: JobTable; record: JobRecord }[] {
    const read = (table: JobTable) => table.list().map((record) => ({ table, record }));
    return [...read(new JobTable(db)), ...this.inHome(db, read)];
  }

  /** A home folder that is read-only or full must not stop a report, so memory then stands in. */
  inHome<Value>({ place }: StudyConnection, use: (table: JobTable) => Value): Value {
    try {
      if (!this.homeFile) mkdirSync(this.home, { recursive: true });
      this.homeFile ??= openJobFile(join(this.home, 'jobs.db'));
      return use(new JobTable(this.homeFile, place.file));
    } catch {
      this.homeFile = openJobFile(':memory:');
      return use(new JobTable(this.homeFile, place.file));
    }
  }

  close(): void {
    this.homeFile?.close();
    this.homeFile = undefined;
  }
}
