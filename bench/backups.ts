/** How long a label's commit takes while a large study is imported into, backed up and checked. */
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Client } from '../core/contract/index.ts';
import { startService } from '../service/test-process.ts';
import { importPaths } from './kills/operations.ts';
import { writeLogs, writeRatings } from './speed/seeded-logs.ts';

const TRAJECTORIES = 100_000;
const FIRST = 5000;
const RATED = 15_000;

async function labelDuring(call: Client, study: string, work: () => Promise<unknown>) {
  const who = { study, rater: 'simulated' };
  const content = { answers: [{ question: 'safety', value: 'safe' }] };
  let queueView = await call('label.current', who);
  const started = performance.now();
  const ended = work().then(() => true);
  const times: number[] = [];
  do {
    const pressed = performance.now();
    queueView = await call('label.submit', { ...who, item: queueView.item?.id ?? '', content });
    times.push(Math.round(performance.now() - pressed));
  } while (!(await Promise.race([ended, pause(100, false)])));
  times.sort((a, b) => a - b);
  return {
    seconds: Math.round((performance.now() - started) / 100) / 10,
    labels: times.length,
    'p95 ms': times[Math.floor(times.length * 0.95)],
    'slowest ms': times.at(-1),
  };
}

const folder = mkdtempSync(join(tmpdir(), 'concord-backups-'));
const study = join(folder, 'large.concord');
const [studio, other] = await Promise.all([startService(folder), startService(folder)]);
try {
  const { call } = studio;
  await call('study.open', { study, createIfMissing: true, remember: false });
  await importPaths(call, study, [writeLogs(join(folder, 'first.jsonl'), FIRST)]);
  const paths = [
    writeLogs(join(folder, 'rest.jsonl'), TRAJECTORIES - FIRST, FIRST),
    writeRatings(join(folder, 'ratings.csv'), RATED, FIRST),
  ];
  const during = (work: () => Promise<unknown>) => labelDuring(call, study, work);
  console.table({
    nothing: await during(() => pause(3000)),
    'another process imports': await during(() => importPaths(other.call, study, paths)),
    backup: await during(() => call('backups.take', { study })),
    check: await during(() => call('backups.check', { study })),
  });
  console.log(`The study is ${Math.round(statSync(study).size / 1e6)} MB.`);
} finally {
  await Promise.all([studio.close(), other.close()]);
  rmSync(folder, { recursive: true });
}
