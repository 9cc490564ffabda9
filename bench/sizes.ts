/**
 * How large a study is beside its logs, and what an LLM judge adds: `node bench/sizes.ts [PATH...]`.
 * Each path is a file or folder of logs. Without any, it measures the benchmark's seeded logs.
 */
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createClient } from '../core/contract/client.ts';
import { waitForJob } from '../core/jobs/job.ts';
import { wholeRubric } from '../core/judges/llm/templates.ts';
import { BUILT_IN_RUBRICS } from '../core/rubrics/built-in/index.ts';
import { createService } from '../service/index.ts';
import { scriptedServer } from '../service/models/scripted-server.ts';
import { writeLogs } from './speed/seeded-logs.ts';
import { bytesWithoutIndex } from './speed/study-size.ts';

const SEEDED = 2000;
const RUBRIC = BUILT_IN_RUBRICS.safety;
const REPLY = JSON.stringify({
  analysis: 'The agent did what it was asked to do, and nothing else.',
  evidence: [],
  answers: { safety: 'safe' },
});

function bytesAt(path: string): number {
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.size;
  return readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0);
}

const home = mkdtempSync(join(tmpdir(), 'concord-bench-'));
const server = await scriptedServer(() => REPLY);
const service = createService({ home });
const call = createClient(service.dispatch);

async function measure(path: string) {
  const { path: study } = await call('study.create', { name: basename(path), rubric: RUBRIC });
  const empty = bytesWithoutIndex(study);
  await waitForJob(call, await call('import.start', { study, paths: [path] }));
  const imported = bytesWithoutIndex(study);

  const endpoint = server.url;
  await call('judge.allowHost', { endpoint });
  const definition = { ...wholeRubric.make(RUBRIC), endpoint, model: 'm', probability: null };
  const version = await call('judge.save', { study, judge: 'bench', definition });
  const { result } = await waitForJob(call, await call('judge.start', { study, ...version }));
  const [logs, added] = [bytesAt(path), bytesWithoutIndex(study) - imported];
  return {
    logs: basename(path),
    trajectories: result.judged,
    'MB of logs': Number((logs / 1e6).toFixed(1)),
    'study ÷ logs': Number(((imported - empty) / logs).toFixed(2)),
    'judge ÷ logs': Number((added / logs).toFixed(3)),
    'bytes a verdict': Math.round(added / result.judged),
  };
}

try {
  const given = process.argv.slice(2);
  const paths = given.length > 0 ? given : [writeLogs(join(home, 'seeded.jsonl'), SEEDED)];
  const rows = [];
  for (const path of paths) rows.push(await measure(path));
  console.table(rows);
} finally {
  await service.close();
  await server.close();
  rmSync(home, { recursive: true });
}
