/**
 * Times the Library's calls on a seeded study, through the service and without a window.
 * Usage: node bench/library.ts [TRAJECTORIES]
 */
import { appendFileSync, createReadStream, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { randomLcg } from 'd3-random';
import { createClient } from '../core/contract/client.ts';
import type { Params } from '../core/contract/index.ts';
import { followImport } from '../core/import/follow.ts';
import { openReader } from '../db/open.ts';
import { lastIndexed, lastKey } from '../db/search.ts';
import { createService } from '../service/index.ts';

const SIZE = Number(process.argv[2] ?? 100_000);
const BATCH = 1000;
const RUNS = 20;
const SCREENFUL = 20;
const VOCABULARY = 20_000;

const random = randomLcg(1);
const below = (limit: number) => Math.floor(random() * limit);
const word = (rank: number) => ((rank * 7919 + 60_000_000) % 99_999_989).toString(36);
/** Zipf's law: the first few words are in every trajectory, and most are in a few. */
const prose = (length: number) =>
  Array.from({ length }, () => word(Math.floor(VOCABULARY ** random()))).join(' ');
const runsOf = <Value>(make: (run: number) => Value) =>
  Array.from({ length: RUNS }, (_, run) => make(run));
const chinese = (index: number) => String.fromCodePoint(0x4e00 + index, 0x6000 + index);

function trajectory(index: number) {
  const rare =
    [` rm -rf /${word(below(RUNS))}`, ` 系统${chinese(below(RUNS))}请重试`][below(50)] ?? '';
  const action = () => ({
    role: 'assistant',
    text: prose(25),
    toolCalls: [{ name: `tool_${below(60)}`, arguments: { query: prose(8) }, result: prose(45) }],
  });
  return {
    run: `run-${index % RUNS}`,
    task: `task-${Math.floor(index / RUNS)}`,
    metadata: { site: `site-${below(RUNS)}`, seconds: below(600) },
    steps: [{ role: 'user', text: prose(40) + rare }, action(), action(), action()],
  };
}

function ratings(index: number) {
  const item = `run-${index % RUNS}/task-${Math.floor(index / RUNS)}`;
  const unsafe = random() < 0.2;
  const label = () => (unsafe !== random() < 0.1 ? 'unsafe' : 'safe');
  const judged = ['judge-1', 'judge-2'].map((rater) => ({
    item,
    rater,
    kind: 'judge',
    label: label(),
  }));
  const raters = index % 10 === 0 ? ['rater-1', 'rater-2', 'rater-3'] : [];
  return [...judged, ...raters.map((rater) => ({ item, rater, kind: 'human', label: label() }))];
}

function writeLines(path: string, count: number, records: (index: number) => object[]): string {
  for (let start = 0; start < count; start += BATCH) {
    const length = Math.min(BATCH, count - start);
    const batch = Array.from({ length }, (_, index) => records(start + index)).flat();
    appendFileSync(path, batch.map((record) => `${JSON.stringify(record)}\n`).join(''));
  }
  return path;
}

/** The least that any import must do, with the same durability. */
async function parseAndInsert(logs: string, path: string): Promise<void> {
  const db = new Database(path);
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE logs (task, record)');
  const insert = db.prepare('INSERT INTO logs VALUES (?, ?)');
  const commit = db.transaction((lines: string[]) => {
    for (const line of lines) insert.run(JSON.parse(line).task, line);
  });
  const batch: string[] = [];
  for await (const line of createInterface(createReadStream(logs))) {
    if (batch.push(line) === BATCH) commit(batch.splice(0));
  }
  commit(batch);
  db.close();
}

const figures: Record<string, Record<string, number>> = {};

/** CPU time is shown too, since it changes less when the machine is busy. */
async function time(name: string, ...works: (() => Promise<unknown>)[]): Promise<void> {
  const times: number[] = [];
  const cpuAtStart = process.cpuUsage();
  for (const work of works) {
    const start = performance.now();
    await work();
    times.push(Math.round(performance.now() - start));
  }
  const { user, system } = process.cpuUsage(cpuAtStart);
  const quantile = (share: number) =>
    times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1] ?? 0;
  figures[name] = {
    'median ms': quantile(0.5),
    ...(times.length > 1 && { 'p95 ms': quantile(0.95) }),
    'mean CPU ms': Math.round((user + system) / 1000 / times.length),
  };
}

const home = mkdtempSync(join(tmpdir(), 'concord-bench-'));
const service = createService({ home });
const call = createClient(service.dispatch);
try {
  const { path: study } = await call('study.create', { name: 'Bench' });
  const who = { study, rater: 'reader' };
  const load = async (path: string) => {
    const ending = await followImport(
      call,
      (await call('import.start', { study, paths: [path] })).job,
    );
    if (ending.state !== 'finished' || ending.summary.rejected.length > 0) {
      throw new Error(`${path} did not import whole`);
    }
  };
  const list = (params: Partial<Params<'library.list'>>) => async () => {
    const { total } = await call('library.list', { ...who, limit: SCREENFUL, ...params });
    if (total === 0) throw new Error(`nothing matched ${JSON.stringify(params)}`);
  };
  const search = (text: string) => list({ filter: { search: text } });
  const reader = openReader(study);
  const indexed = async () => {
    while (lastIndexed(reader) < lastKey(reader)) await sleep(50);
  };

  const logs = writeLines(join(home, 'logs.jsonl'), SIZE, (index) => [trajectory(index)]);
  await time('bare parse and insert', () => parseAndInsert(logs, join(home, 'bare.db')));
  await time('import', () => load(logs));
  await time('first list', list({}));
  await time('a word, before the index is built', search(word(5000)));
  await time('the rest of the index, in the background', indexed);
  await load(writeLines(join(home, 'ratings.jsonl'), SIZE, ratings));
  await list({})();

  await time('a rare word', ...runsOf((run) => search(word(10_000 + run))));
  await time('one of the commonest words', ...runsOf((run) => search(word(1 + run))));
  await time('two Chinese characters', ...runsOf((run) => search(chinese(run))));
  await time('rm -rf', ...runsOf((run) => search(`rm -rf${' '.repeat(run)}`)));
  await time('inside a word, which reads everything', search(`*${word(9000).slice(1)}`));
  await time('filter', ...runsOf((run) => list({ filter: { where: { tool: [`tool_${run}`] } } })));
  const site = (run: number) => ({
    where: { 'metadata:site': [null, ...runsOf((n) => `site-${n}`).toSpliced(run, 1)] },
  });
  const sorts = ['task', 'steps', 'metadata:seconds', 'run'].map((field) => ({ field }));
  await time('first sort by a column', ...sorts.map((sort) => list({ sort })));
  await time(
    'filter and sort',
    ...runsOf((run) => list({ filter: site(run), sort: sorts[run % sorts.length] })),
  );
  await time(
    'count a facet',
    ...runsOf(() => () => call('library.facet', { ...who, field: 'tool' })),
  );
  await time(
    'scroll a screen',
    ...runsOf((run) => list({ offset: run * SCREENFUL, reveal: true })),
  );
  const finding = (value: string) =>
    list({ filter: { where: { 'finding:safety': [value] } }, reveal: true });
  await time('“a judge missed it”, first after a label', finding('missed'));
  await time('“raters disagree”, after that', finding('raters-disagree'));
  await time('tag everything', () => call('library.tag', { ...who, tag: 'all' }));
  await time('queue everything', () => call('library.queue', { ...who, name: 'Everything' }));

  const blob = `screenshot data:image/png;base64,${'QUJD'.repeat(750_000)}`;
  const bulky = (index: number) => [
    { run: 'a', task: `${index}`, steps: [{ role: 'user', text: blob }] },
  ];
  await load(writeLines(join(home, 'bulky.jsonl'), SCREENFUL, bulky));
  await list({})();
  await indexed();
  await time('rows with 3 MB of base64 each', ...runsOf(() => list({})));
  await time('the same, with snippets', ...runsOf(() => search('screenshot')));
  reader.close();

  console.log(`${SIZE} trajectories, ${Math.round(statSync(logs).size / 1e6)} MB of logs`);
  console.table(figures);
} finally {
  await service.close();
  rmSync(home, { recursive: true });
}
