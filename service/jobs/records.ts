import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type JobRecord, JobTable, openJobFile } from '../../db/jobs/job-table.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';

/** Finds a study's job records: those in the study, and those in the home folder. */
export class JobRecords {
  private readonly home: string;
  private homeFile: Connection | undefined;
  /** The records that the home folder refused. No other process sees those jobs. */
  private memory: Connection | undefined;

  constructor(home: string) {
    this.home = home;
  }

  of(db: StudyConnection): { table: JobTable; record: JobRecord }[] {
    const read = (table: JobTable) => table.list().map((record) => ({ table, record }));
    const refused = this.memory ? read(new JobTable(this.memory, db.place.file)) : [];
    const atHome = this.tryHome(db, read)?.value ?? [];
    const isCurrent = ({ id }: JobRecord) => refused.every(({ record }) => record.id !== id);
    return [
      ...read(new JobTable(db)),
      ...atHome.filter(({ record }) => isCurrent(record)),
      ...refused,
    ];
  }

  /** A home folder that is read-only or full must not stop a report, so memory then stands in. */
  inHome<Value>(db: StudyConnection, use: (table: JobTable) => Value): Value {
    const tried = this.tryHome(db, use);
    if (tried) return tried.value;
    this.memory ??= openJobFile(':memory:');
    return use(new JobTable(this.memory, db.place.file));
  }

  close(): void {
    this.homeFile?.close();
    this.memory?.close();
    this.homeFile = this.memory = undefined;
  }

  /** Undefined if the file cannot be used now. It is tried again each time. */
  private tryHome<Value>({ place }: StudyConnection, use: (table: JobTable) => Value) {
    try {
      if (!this.homeFile) mkdirSync(this.home, { recursive: true });
      this.homeFile ??= openJobFile(join(this.home, 'jobs.db'));
      return { value: use(new JobTable(this.homeFile, place.file)) };
    } catch {
      return undefined;
    }
  }
}
