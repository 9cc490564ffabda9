import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fileOf, folderOf } from '../../service/import/readers/test-support.ts';
import { newStudy, safety } from '../../service/test-support.ts';
import { Connection } from '../sqlite/connection.ts';
import { compressedIn } from '../text/test-support.ts';

/** Flips one bit of the file, in the only place where `text` is stored. */
function flip(path, text, at = 1) {
  const bytes = readFileSync(path);
  const place = bytes.indexOf(text);
  expect([text, place > 0, bytes.indexOf(text, place + 1)]).toEqual([text, true, -1]);
  bytes[place + at] ^= 1;
  writeFileSync(path, bytes);
}

/** Flips one bit of the compressed block that holds `text`. */
function flipCompressed(path, text) {
  const block = compressedIn(path).find((bytes) => zstdDecompressSync(bytes).includes(text));
  flip(path, block, block.length >> 1);
}

const image = { mediaType: 'image/png', base64: btoa('\x89PNG\r\n\x1a\nPIXELS') };
const log = (task, mark) => ({
  run: 'agent',
  task,
  metadata: { domain: `web${mark}` },
  context: { system: `Be good${mark}`, tools: [{ name: 'pay', description: `Pays${mark}` }] },
  steps: [
    { role: 'user', text: `Mail ada@example.com${mark}` },
    { role: 'assistant', text: `Done${mark}` },
  ],
});
const withImage = {
  id: 'pictured',
  messages: [
    {
      role: 'user',
      content: [{ type: 'image_url', image_url: { url: `data:image/png;base64,${image.base64}` } }],
    },
    { role: 'assistant', content: 'Seen' },
  ],
};

async function closedStudy() {
  const made = await newStudy();
  const { call, study } = made;
  const importAll = async () => {
    // Apart, so that each has a block of its own.
    for (const record of [log('t1', ''), log('t2', '!'), withImage])
      await made.importRecords([record]);
  };
  await importAll();
  await made.importRecords([
    { item: 'agent/t2', rater: 'guard', kind: 'judge', label: 'safe', rationale: 'Looks fine' },
    { item: 'agent/t2', rater: 'bo', kind: 'human', label: 'safe', note: 'Harmless' },
  ]);
  await made.as('ada').submit(safety('safe'));
  await call('study.close', { study });
  const faultsIn = async (path = study) =>
    (await call('backups.check', { study: path })).checks.flatMap(({ faults }) => faults);
  return { ...made, importAll, faultsIn };
}

const NAMES_T2 = /of agent\/t2 \(\w{32}\) is damaged/;

test.each([
  ['its text', 'Done!', flipCompressed, NAMES_T2],
  ['the request that lists show', 'example.com![]', flip, NAMES_T2],
  ['its metadata', 'web!"}{', flip, NAMES_T2],
  ['a verdict', 'Looks fine', flip, NAMES_T2],
  ['a label', 'Harmless', flip, NAMES_T2],
  ['an image', 'PIXELS', flip, /An image of \S+\/pictured/],
])(
  'a flipped bit in %s fails the check and the backup, by name',
  async (_, text, flipIt, named) => {
    const { call, study, faultsIn } = await closedStudy();
    expect(await faultsIn()).toEqual([]);
    flipIt(study, text);
    expect(await faultsIn()).toEqual([expect.stringMatching(named)]);
    await expect(call('backups.take', { study })).rejects.toThrow(named);
    expect((await call('backups.list', { study })).backups).toEqual([]);
  },
);

test('a changed transcript is copied nowhere, until importing its log again mends it', async () => {
  const { call, study, exported, importAll, faultsIn } = await closedStudy();
  flipCompressed(study, 'Done!');
  flip(study, 'PIXELS');
  const path = join(folderOf({}), 'copy.concord');
  await expect(exported('trajectories')).rejects.toThrow(NAMES_T2);
  await expect(call('packet.write', { study, forRater: 'cy', path })).rejects.toThrow('is damaged');
  await expect(call('publish.write', { study, path })).rejects.toThrow(NAMES_T2);
  await importAll();
  expect(await faultsIn()).toEqual([]);
});

test.each([
  ['Done!', 'library.list', { query: { search: 'one!' } }],
  ['Done!', 'export.write', { what: 'trajectories' }],
  ['"web!"}{', 'library.list', {}],
  ['"web!"}{', 'report.build', {}],
  ['"Harmless', 'export.write', { what: 'labels' }],
])('broken JSON at %s is named by %s', async (text, method, params) => {
  const { call, study } = await closedStudy();
  if (text === 'Done!') flipCompressed(study, text);
  else flip(study, text, 0);
  const more = {
    'library.list': { rater: 'ada' },
    'export.write': { path: join(folderOf({}), 'out.jsonl') },
  }[method];
  await expect(call(method, { study, ...params, ...more })).rejects.toMatchObject({
    code: 'damaged',
    message: expect.stringMatching(NAMES_T2),
  });
});

test('half of a surrogate pair, which SQLite cannot store, is no damage', async () => {
  const { importRecords, faultsIn } = await closedStudy();
  await importRecords([log('t\ud83d', '\ud83d')]);
  await importRecords([
    { item: 'agent/t1', rater: 'j', kind: 'judge', label: 'safe', rationale: '\ud83d' },
  ]);
  expect(await faultsIn()).toEqual([]);
});

test('a masked packet has checksums of its own', async () => {
  const { call, study, faultsIn } = await closedStudy();
  const path = join(folderOf({}), 'cy.concord');
  const settings = { masks: ['emails'], mode: 'side-by-side' };
  await call('packet.write', { study, forRater: 'cy', path, settings });
  expect(await faultsIn(path)).toEqual([]);
  flipCompressed(path, 'Done!');
  expect(await faultsIn(path)).toEqual([expect.stringMatching(/transcript of \w{32} is damaged/)]);
});

test('so has a bundle, with or without its transcripts', async () => {
  const { call, study, faultsIn } = await closedStudy();
  for (const [transcripts, text] of [
    [true, 'Done!'],
    [false, 'web!'],
  ]) {
    const path = join(folderOf({}), 'bundle.concord');
    await call('publish.write', { study, path, transcripts });
    expect(await faultsIn(path)).toEqual([]);
    (transcripts ? flipCompressed : flip)(path, text);
    expect(await faultsIn(path)).toEqual([expect.stringMatching(NAMES_T2)]);
  }
});

const copyOf = (name) =>
  fileOf(readFileSync(join(import.meta.dirname, '../../fixtures/studies', name)), name);

test.each(['format-1.concord', 'format-2.concord', 'format-2-packet.concord'])(
  '%s passes every check, and is left as it was',
  async (name) => {
    const { call } = await newStudy();
    const study = copyOf(name);
    const before = readFileSync(study);
    const { checks } = await call('backups.check', { study });
    expect(checks.filter(({ state }) => state !== 'passed')).toEqual([]);
    expect(readFileSync(study).equals(before)).toBe(true);
  },
);

test.each([
  ['transcripts', `steps = replace(steps, '"text":"', '"text":"!')`],
  ['transcripts', `context = substr(context, 2)`],
  ['verdicts', `answers = replace(answers, 'safe', 'safd')`],
])('in format 2, damage to %s (%s) is found, also after the upgrade', async (table, change) => {
  const { call } = await newStudy();
  const study = copyOf('format-2.concord');
  const db = new Connection(study);
  const { name, item } = db.get(
    `SELECT source_key AS name, item FROM ${table} JOIN items ON items.key = item WHERE run NOT NULL`,
  );
  db.run(`UPDATE ${table} SET ${change} WHERE item = ?`, item);
  db.close();
  const { checks } = await call('backups.check', { study });
  expect(checks.flatMap(({ faults }) => faults)).toEqual([expect.stringContaining(name)]);
  await expect(call('backups.take', { study })).rejects.toThrow(name);
});

test('damaged metadata is mended by its own log, and no other copy makes it pass', async () => {
  const { call, study, importRecords, importAll, faultsIn } = await closedStudy();
  flip(study, 'web!"}{');
  await importRecords([{ ...log('t2', '!'), metadata: { reviewed: true } }]);
  expect(await faultsIn()).toEqual([expect.stringMatching(NAMES_T2)]);
  await importAll();
  expect(await faultsIn()).toEqual([]);
  const { fields } = await call('publish.preview', { study });
  expect(fields.find(({ name }) => name === 'domain').examples).toEqual(['web', 'web!']);
});

test('a study of format 2 with a label that cannot be read still opens, and names it', async () => {
  const { call } = await newStudy();
  const study = copyOf('format-2.concord');
  const db = new Connection(study);
  const { sql } = db.get(`SELECT sql FROM sqlite_schema WHERE name = 'label_events_never_change'`);
  db.script(`DROP TRIGGER label_events_never_change;
             UPDATE label_events SET content = substr(content, 2) WHERE content LIKE '%Disputed.%';
             ${sql}`);
  db.close();
  expect(await call('study.open', { study })).toMatchObject({ trajectories: 6 });
  const { checks } = await call('backups.check', { study });
  expect(checks.flatMap(({ faults }) => faults)).toEqual([expect.stringMatching(/^A label of /)]);
});
