import { judgeTallySchema } from '../../core/judges/job.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { JobTable } from '../../db/jobs/job-table.ts';
import { describeImportedJudge } from '../../db/judges/imported.ts';
import {
  deleteJudge,
  previewDeletion,
  renameJudge,
  requireJudgeName,
  setArchived,
} from '../../db/judges/manage.ts';
import { compactIfQuick } from '../../db/sqlite/erase.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { Handlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';

type ManageMethod =
  `judge.${'list' | 'describeImported' | 'rename' | 'archive' | 'previewDeletion' | 'delete'}`;

/** Listing the study's judges, and renaming, archiving and deleting them. */
export function manageHandlers(jobs: JobRunner): Handlers<ManageMethod> {
  /** Runs `change` in a write, unless a job could still store verdicts under the judge's name. */
  function whileIdle<Result>(
    db: StudyConnection,
    wanted: string,
    change: (judge: string) => Result,
  ) {
    return db.writeWhenFree(() => {
      const judge = requireJudgeName(db, wanted);
      const busy = jobs
        .list(db)
        .find(({ job }) => job.state === 'running' && ['judge', 'import'].includes(job.kind));
      if (busy) throw new ConcordError('busy', `Wait for “${busy.job.title}”, or stop it, first.`);
      return change(judge);
    });
  }

  /** A stored job names its judge, so it could not be resumed after a rename or a deletion. */
  function forgetJobs(db: StudyConnection, judge: string): void {
    const table = new JobTable(db);
    for (const { id, checkpoint } of table.list()) {
      if (judgeTallySchema.safeParse(checkpoint).data?.judge === judge) table.remove(id);
    }
  }

  return {
    'judge.list': (_, call) => runTask('judge.list', null, call),
    'judge.describeImported': ({ study, ...ref }, { db }) => describeImportedJudge(db, ref),
    'judge.rename': ({ judge, name }, { db }) =>
      whileIdle(db, judge, (judge) => {
        renameJudge(db, judge, name);
        forgetJobs(db, judge);
        return null;
      }),
    'judge.archive': async ({ judge, archived }, { db }) => {
      if (archived) await whileIdle(db, judge, (judge) => setArchived(db, judge, true));
      else await db.writeWhenFree(() => setArchived(db, requireJudgeName(db, judge), false));
      return null;
    },
    'judge.previewDeletion': ({ judge }, { db }) =>
      previewDeletion(db, requireJudgeName(db, judge)),
    'judge.delete': async ({ judge }, { db }) => {
      await whileIdle(db, judge, (judge) => {
        deleteJudge(db, judge);
        forgetJobs(db, judge);
      });
      compactIfQuick(db);
      return null;
    },
  };
}
