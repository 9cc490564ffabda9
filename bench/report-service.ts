/**
 * Times a first report as the window asks for it: from a study file of 100,000 items and 5 raters,
 * through the worker, to JSON. Meanwhile it keeps calling the service, as a rater at work would.
 */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { createClient } from '../core/contract/client.ts';
import { followImport } from '../core/import/follow.ts';
import { createService } from '../service/index.ts';
import { simulateStudy } from './simulated-study.ts';

const RUNS = 5;
const home = join(tmpdir(), 'concord-bench-report');
const service = createService({ home });
const call = createClient(service.dispatch);

async function studyWith(judges: number): Promise<string> {
  const study = join(home, `${judges}-judges.concord`);
  if (existsSync(study)) return study;
  const design = { seed: 1, items: 100_000, attemptsPerTask: 1, prevalence: 0.2 };
  const simulated = simulateStudy({ ...design, raters: 5, raterError: 0.08, missing: 0, judges });
  const table = join(home, 'ratings.csv');
  const rows = [
    ...simulated.ratings.map(({ item, rater, value }) => [item, rater, value, 'human', '']),
    ...simulated.judgements.map((j) => [j.item, j.judge, j.value, 'judge', j.probability]),
  ];
  mkdirSync(home, { recursive: true });
  writeFileSync(table, ['item,rater,label,kind,probability', ...rows].join('\n'));

  const start = performance.now();
  await call('study.open', { study, createIfMissing: true, remember: false });
  await followImport(call, (await call('import.start', { study, paths: [table] })).job);
  console.log(`Imported ${rows.length} rows in ${Math.round(performance.now() - start)} ms.`);
  return study;
}

async function timeReport(study: string): Promise<{ ms: number; longestWait: number }> {
  await call('study.close', { study });
  let isDone = false;
  let longestWait = 0;
  const start = performance.now();
  const report = call('report.build', { study }).finally(() => {
    isDone = true;
  });
  while (!isDone) {
    const asked = performance.now();
    await pause(10);
    await call('preferences.get', {});
    longestWait = Math.max(longestWait, performance.now() - asked - 10);
  }
  JSON.stringify(await report);
  return { ms: performance.now() - start, longestWait };
}

const rows = [];
for (const judges of [0, 2]) {
  const study = await studyWith(judges);
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await timeReport(study));
  const times = runs.map(({ ms }) => Math.round(ms)).sort((a, b) => a - b);
  rows.push({
    judges,
    'median ms': times[Math.floor(RUNS / 2)],
    'slowest ms': times.at(-1),
    'longest wait of another call, ms': Math.round(Math.max(...runs.map((run) => run.longestWait))),
  });
}
await service.close();
console.table(rows);
