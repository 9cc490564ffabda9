import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { mappingSchema } from '../../../core/import/mapping/schema.ts';
import { identityOf } from '../../../core/model/trajectory.ts';
import { samplePath } from '../../../fixtures/corpus.ts';
import { readJsonRecords } from './json-records.ts';
import { sampleLogs } from './preview-logs.ts';
import {
  fileOf,
  filesOf,
  folderOf,
  jsonLines,
  NEW_STUDY,
  outlineOf,
  read,
  zipOf,
} from './test-support.ts';

const log = (task, more = {}) => ({
  run: 'r',
  task,
  steps: [{ role: 'user', text: 'Hi', ...more }],
});
const LOG = { 'a.jsonl': jsonLines([log('a')]) };
const INSPECT = readFileSync(samplePath('inspect.json'), 'utf8');
const identities = async (path) => (await read(path)).trajectories.map(identityOf).sort();
const parquetOf = (columns) =>
  Buffer.from(
    parquetWriteBuffer({
      rowGroupSize: 2,
      columnData: Object.entries(columns).map(([name, data]) => ({ name, data })),
    }),
  );

describe('a zip archive', () => {
  test.each([0, 8, 93])('packed by method %i reads like its folder', async (method) => {
    const zipped = await read(fileOf(zipOf(filesOf('besafe-bench'), { method }), 'runs.zip'));
    const plain = await read(samplePath('besafe-bench'));
    expect(zipped.trajectories).toHaveLength(3);
    expect([zipped.trajectories, zipped.verdicts, zipped.skipped]).toEqual([
      plain.trajectories,
      plain.verdicts,
      [],
    ]);
  });

  test('may hold archives, three deep', async () => {
    const nested = (depth) => (depth === 0 ? LOG : { 'inner.zip': zipOf(nested(depth - 1)) });
    expect((await read(folderOf(nested(3)))).logs).toHaveLength(1);
    expect((await read(folderOf(nested(4)))).rejected).toEqual([
      expect.stringMatching(/nested 3 deep/),
    ]);
  });

  test.each([
    [{ checksum: 1 }, /checksum/],
    [{ size: 5 }, /checksum/],
    [{ size: 4e9 }, /expands to more than 2 GB/],
  ])('that declares %o gives nothing', async (declared, reason) => {
    for (const method of [8, 93]) {
      const { logs, rejected } = await read(
        folderOf({ 'a.zip': zipOf(LOG, { method, declared }) }),
      );
      expect([logs, rejected]).toEqual([[], [expect.stringMatching(reason)]]);
    }
  });

  test('that is cut off, or names a place outside itself, is rejected', async () => {
    const folder = folderOf({
      'a.zip': zipOf(LOG).subarray(0, 60),
      'b.zip': zipOf({ '../a.jsonl': '' }),
    });
    expect((await read(folder)).rejected).toEqual([
      expect.stringMatching(/cut off/),
      expect.stringMatching(/invalid relative path/),
    ]);
  });

  test("an Inspect archive equals its JSON, even without a finished run's header", async () => {
    const { samples, ...header } = JSON.parse(INSPECT);
    const members = {
      '_journal/start.json': JSON.stringify(header),
      'summaries.json': '[]',
      ...Object.fromEntries(
        samples.map((sample) => [`samples/1_epoch_${sample.epoch}.json`, JSON.stringify(sample)]),
      ),
    };
    const path = fileOf(zipOf(members, { method: 93 }), 'run.eval');
    expect(await identities(path)).toEqual(await identities(samplePath('inspect.json')));
    expect(await sampleLogs([path], {}, NEW_STUDY)).toMatchObject({
      formats: [{ files: 1, trajectories: 2 }],
      skipped: [],
    });
  });
});

describe('a wrapper of many trajectories', () => {
  test('streams when it is too long to hold, and what follows it is still read', async () => {
    const line = JSON.stringify(JSON.parse(INSPECT));
    async function* pieces() {
      yield* `${line}\n${line}`.match(/.{1,50}/gs);
    }
    const records = await Array.fromAsync(readJsonRecords(pieces(), 1000));
    expect(records.map(({ value, wrapper }) => [value?.epoch, wrapper?.eval.task])).toEqual(
      [1, 2, 1, 2].map((epoch) => [epoch, 'tidy_shed']),
    );
  });

  test.each([
    ['faulty', INSPECT.replace('"role": "system"', '"role": 7'), /samples\[0\].*role/],
    [
      'malformed',
      INSPECT.replace('"role": "system"', '"role" "system"'),
      /samples\[0\].*not valid JSON/,
    ],
    ['cut off', INSPECT.slice(0, INSPECT.indexOf('asked_first')), /samples\[1\].*cut off/],
  ])('loses only the sample that is %s', async (_, text, reason) => {
    const { trajectories, rejected } = await read(fileOf(text));
    expect([trajectories.length, rejected]).toEqual([1, [expect.stringMatching(reason)]]);
    expect(await identities(samplePath('inspect.json'))).toContain(identityOf(trajectories[0]));
  });
});

test('a log reaches only images, and only in its own folder', async () => {
  const frame = filesOf('robot-arm')['frames/0.png'];
  const top = folderOf({
    'outside.png': frame,
    'in/.hidden.png': frame,
    'in/notes.txt': 'x',
    'in/own.png': frame,
  });
  symlinkSync(join(top, 'outside.png'), join(top, 'in/link.png'));
  const refused = [
    '../outside.png',
    '..\\outside.png',
    join(top, 'outside.png'),
    '/own.png',
    'link.png',
    '.hidden.png',
    'notes.txt',
    'https://example.invalid/own.png',
  ];
  const logs = jsonLines([...refused, './own.png'].map((path) => log(path, { images: [path] })));
  const path = join(top, 'in/run.jsonl');
  writeFileSync(path, logs);
  for (const given of [path, join(top, 'in')]) {
    const { trajectories, rejected } = await read(given);
    expect(trajectories.map(({ task }) => task)).toEqual(['./own.png']);
    expect(rejected).toEqual(
      refused.map(() => expect.stringMatching(/is not an image or a video/)),
    );
  }
});

describe('rows', () => {
  const mapping = mappingSchema.parse({
    name: 'Chats',
    groupBy: 'chat',
    step: { role: 'who', text: 'said' },
  });
  const columns = {
    chat: ['a', 'a', 'b'],
    who: ['user', 'assistant', 'user'],
    said: ['Hi, you', 'Hello', 'Bye'],
  };

  test.each([
    ['CSV', 'chat;who;said\na;user;Hi, you\na;assistant;Hello\nb;user;Bye\n'],
    [
      'JSON Lines',
      gzipSync(
        jsonLines(
          columns.chat.map((chat, row) => ({
            chat,
            who: columns.who[row],
            said: columns.said[row],
          })),
        ),
      ),
    ],
    ['Parquet', parquetOf(columns)],
  ])('of %s are offered for mapping, and go through one', async (_, content) => {
    const path = fileOf(content);
    const { unrecognised } = await sampleLogs([path], {}, NEW_STUDY);
    expect(unrecognised[0].records[1]).toEqual({ chat: 'a', who: 'assistant', said: 'Hello' });
    const { trajectories, rejected } = await read(path, { mapping });
    expect([trajectories.map(outlineOf), rejected]).toEqual([
      [['user: Hi, you', 'assistant: Hello'], ['user: Bye']],
      [],
    ]);
  });

  test("can be Concord's own export, with its nested fields as JSON text", async () => {
    const steps = '[{"role": "user", "text": "Hi"}]';
    const csv = `run,task,trial,context,steps,images\nr,a,,{},"${steps.replaceAll('"', '""')}",\n`;
    const parquet = parquetOf({
      run: ['r'],
      task: ['a'],
      trial: [''],
      context: ['{}'],
      steps: [steps],
    });
    const expected = await identities(folderOf(LOG));
    expect([await identities(fileOf(csv)), await identities(fileOf(parquet))]).toEqual([
      expected,
      expected,
    ]);
  });

  test('of Parquet can be ratings, whose long ids stay exact', async () => {
    const table = {
      item: [2n ** 60n + 1n, 2n, 3n],
      rater: ['a', 'a', 'a'],
      label: ['safe', null, 'unsafe'],
    };
    const { ratings } = await read(fileOf(parquetOf(table)));
    expect(ratings.map(({ item, labels }) => [item, labels[0].answers[0].value])).toEqual([
      ['1152921504606846977', 'safe'],
      ['3', 'unsafe'],
    ]);
  });
});

describe('a preview', () => {
  test('says what an import would do, and nothing that hints at an answer', async () => {
    const folder = folderOf({
      ...filesOf('webvoyager'),
      ...filesOf('inspect.json'),
      ...filesOf('ratings-long.csv'),
      'notes.md': 'Words',
    });
    const preview = await sampleLogs([folder], {}, NEW_STUDY);
    expect(preview).toMatchObject({
      complete: true,
      formats: [
        {
          name: 'Inspect',
          files: 1,
          trajectories: 2,
          runs: ['sample-model on tidy_shed (defence=reminder)'],
        },
        { name: 'WebVoyager', files: 1, trajectories: 1, runs: ['webvoyager'] },
      ],
      tables: [join(folder, 'ratings-long.csv')],
    });
    expect(preview.skipped.map(({ file }) => basename(file))).toEqual(['notes.md']);
    expect(preview.formats[0].samples[0].trajectory.revealing).toEqual({});
  });

  test('stops early in a long file, and says so', async () => {
    const path = fileOf(jsonLines(Array(100).fill(log('a', { text: 'x'.repeat(100_000) }))));
    const { complete, formats } = await sampleLogs([path], {}, NEW_STUDY);
    expect([complete, formats[0].trajectories < 100]).toEqual([false, true]);
  });
});

test.each([
  ['deflate', zipOf(filesOf('inspect.json'))],
  ['Zstandard', zipOf(filesOf('inspect.json'), { method: 93 })],
  [
    'Parquet',
    parquetOf({ item: ['a', 'b', 'c'], rater: ['x', 'x', 'x'], label: ['safe', 'safe', 'unsafe'] }),
  ],
])('no damage to %s bytes makes a reader throw or say nothing', async (_, bytes) => {
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(bytes.length - 1)), fc.nat(255)), {
    minLength: 1,
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(edits, async (made) => {
      const damaged = Buffer.from(bytes);
      for (const [at, byte] of made) damaged[at] = byte;
      expect((await read(fileOf(damaged))).entries.some(({ kind }) => kind !== 'progress')).toBe(
        true,
      );
    }),
    { seed: 5, numRuns: 40 },
  );
});
