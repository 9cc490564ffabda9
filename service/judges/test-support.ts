import type { Params } from '../../core/contract/index.ts';
import { type JobHandle, waitForJob } from '../../core/jobs/job.ts';
import type { JudgeTally } from '../../core/judges/job.ts';
import type { LlmJudge } from '../../core/judges/llm/definition.ts';
import { wholeRubric } from '../../core/judges/llm/templates.ts';
import type { Verdict } from '../../core/model/verdict.ts';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { openReader } from '../../db/sqlite/open.ts';
import { readStoredInput, readStoredReply } from '../../db/text/verdict-texts.ts';
import type { Received, scriptedServer } from '../models/scripted-server.ts';
import { serverFor } from '../models/test-support.ts';
import { logs, newStudy } from '../test-support.ts';

/** The number of the trajectory that a request is about. Examples come before it. */
export function numberIn({ prompt }: Received): number {
  return Number([...prompt.matchAll(/Request (\d+)/g)].at(-1)?.[1]);
}

export function storedVerdicts(study: string) {
  const db = openReader(study);
  const rows = db
    .all<Pick<Verdict, 'outcome'> & { key: number; task: string; details: string }>(
      'SELECT verdicts.key, task, outcome, details FROM verdicts JOIN items ON item = items.key ORDER BY sort_key',
    )
    .map(({ key, ...row }) => ({
      ...row,
      input: readStoredInput(db, key),
      reply: readStoredReply(db, key),
    }));
  db.close();
  return rows;
}

/** A study of `count` trajectories, with a judge whose scripted server is allowed. */
export async function judgedStudy(count: number, ...script: Parameters<typeof scriptedServer>) {
  const [made, server] = await Promise.all([newStudy(), serverFor(...script)]);
  const { call, study } = made;
  await made.importRecords(logs(count));
  await call('judge.allowHost', { endpoint: server.url });
  const definition: LlmJudge = {
    ...wholeRubric.make(BUILT_IN_RUBRICS.safety),
    endpoint: server.url,
    model: 'm',
    probability: null,
  };
  const save = async (edits: Partial<LlmJudge> = {}) => ({
    study,
    ...(await call('judge.save', { study, judge: 'j', definition: { ...definition, ...edits } })),
  });
  async function run(
    options: Pick<Params<'judge.start'>, 'scope' | 'limits'> = {},
    edits: Partial<LlmJudge> = {},
  ) {
    const job = await call('judge.start', { ...(await save(edits)), ...options });
    return ended(job);
  }
  /** The job with its tally, once it has stopped. */
  async function ended(job: JobHandle<JudgeTally>) {
    const { result, ...rest } = await waitForJob(call, job);
    return { ...rest, ...result };
  }
  const resume = async (id: string, changes = {}) =>
    ended((await call('job.resume', { study, id, changes })) as JobHandle<JudgeTally>);
  return { ...made, ended, resume, server, definition, save, run };
}
