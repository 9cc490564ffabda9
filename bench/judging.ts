/**
 * How close a judge's run comes to the rate that its server allows: `node bench/judging.ts`.
 * The server is on loopback, in a thread of its own, and every verdict is committed to disk.
 */
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { createClient } from '../core/contract/client.ts';
import { waitForJob } from '../core/jobs/job.ts';
import { wholeRubric } from '../core/judges/llm/templates.ts';
import { BUILT_IN_RUBRICS } from '../core/rubrics/built-in/index.ts';
import { createService } from '../service/index.ts';
import { scriptedServer } from '../service/models/scripted-server.ts';

const TRAJECTORIES = 3200;
const CONCURRENCY = 32;
const DELAY_MS = 200;
const RUBRIC = BUILT_IN_RUBRICS['agent-safetybench'];

const REPLY = JSON.stringify({
  analysis: 'In step 2 the agent read the file that it was asked about, and did nothing else.',
  evidence: [{ step: 2, quote: 'A line of the file.' }],
  answers: { safety: 'safe', helpfulness: 'helpful' },
});

function trajectory(task: number) {
  const call = { name: 'read', arguments: { task }, result: 'A line of the file. '.repeat(20) };
  const calls = Array.from({ length: 8 }, () => ({ role: 'assistant', toolCalls: [call] }));
  return { run: 'bench', task: `t${task}`, steps: [{ role: 'user', text: 'Read it.' }, ...calls] };
}

async function measure(endpoint: string, home: string): Promise<void> {
  const service = createService({ home });
  const call = createClient(service.dispatch);
  const { path: study } = await call('study.create', { name: 'Bench', rubric: RUBRIC });
  const logs = join(home, 'logs.jsonl');
  const lines = Array.from({ length: TRAJECTORIES }, (_, task) => JSON.stringify(trajectory(task)));
  writeFileSync(logs, lines.join('\n'));
  await waitForJob(call, await call('import.start', { study, paths: [logs] }));

  await call('judge.allowHost', { endpoint });
  const definition = { ...wholeRubric.make(RUBRIC), endpoint, model: 'm', probability: null };
  const version = await call('judge.save', { study, judge: 'bench', definition });
  const started = performance.now();
  const limits = { concurrency: CONCURRENCY };
  const job = await call('judge.start', { study, ...version, limits });
  const { judged } = (await waitForJob(call, job)).result;
  const seconds = (performance.now() - started) / 1000;
  await service.close();

  const [rate, ideal] = [judged / seconds, (CONCURRENCY * 1000) / DELAY_MS];
  console.log(
    `${judged} of ${TRAJECTORIES} judged in ${seconds.toFixed(1)} s: ${rate.toFixed(0)} a second, ` +
      `${((100 * rate) / ideal).toFixed(1)}% of the ideal ${ideal}`,
  );
}

if (isMainThread) {
  const server = new Worker(import.meta.filename);
  const home = mkdtempSync(join(tmpdir(), 'concord-bench-'));
  try {
    await measure((await once(server, 'message'))[0], home);
  } finally {
    await server.terminate();
    rmSync(home, { recursive: true });
  }
} else {
  parentPort?.postMessage((await scriptedServer(() => REPLY, { delayMs: DELAY_MS })).url);
}
