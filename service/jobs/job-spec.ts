import { basename, resolve } from 'node:path';
import type { JobHandle } from '../../core/jobs/job.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { JobRecord } from '../../db/jobs/job-table.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';

/** A kind of job is one of these and a function that does the work. */
export interface JobSpec {
  kind: string;
  /** Two jobs of one kind with one key are the same work, and never run at once. */
  key: string;
  title: string;
  /** Nobody asked for it by name, so nobody is told if it is interrupted. */
  isRoutine?: boolean;
  /** Cancels the job. */
  signal?: AbortSignal;
  /** What the kind's `Resumer` needs. It is stored, so it must hold no text of the study's. */
  checkpoint?: JsonObject;
  /**
   * For paid work, whose checkpoint must commit with its results and go wherever the study goes.
   * Its record is in the study, and stays there. Any other job's is in the home folder, so that
   * recording it never writes to a study, a packet or a bundle.
   */
  inStudy?: {
    /** The error if it is already running. Any other job waits its turn. */
    refusal: string;
    /** Runs in the write that takes the lease, when no other process can be doing the work. */
    prepare(id: string, earlier: JobRecord | undefined): Checkpoint;
  };
}

/** For a job that writes one file. Its title is `name` and then the file's name. */
export function fileJob(kind: string, name: string, path: string, signal: AbortSignal): JobSpec {
  return { kind, key: resolve(path), title: `${name} ${basename(path)}`, signal };
}

export interface Checkpoint {
  checkpoint: JsonObject;
  done: number;
  total: number;
}

/** Starts a job again from its checkpoint, which comes from a file and must be checked. */
export type Resumer = (
  db: StudyConnection,
  checkpoint: JsonObject,
  changes: JsonObject,
) => Promise<JobHandle>;
