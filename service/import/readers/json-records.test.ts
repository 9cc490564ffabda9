import { describe, expect, test } from 'vitest';
import { readJsonRecords } from './json-records.ts';

async function split(text, size = 1 << 20, limit = undefined) {
  async function* pieces() {
    for (let start = 0; start < text.length; start += size) yield text.slice(start, start + size);
  }
  const records = [];
  for await (const record of readJsonRecords(pieces(), limit)) records.push(record);
  return {
    values: records.filter((record) => 'value' in record).map(({ value }) => value),
    faults: records.filter((record) => 'fault' in record),
  };
}

const RECORDS = Array.from({ length: 60 }, (_, id) => ({
  id,
  note: 'a "quoted" ]},{ \u2028 \\',
  calls: [
    { id: 'a', type: 'call' },
    { id: 'b', type: 'call' },
  ],
}));
const compact = (record) => JSON.stringify(record);
const pretty = (record) => JSON.stringify(record, null, 2);
const LAYOUTS = [
  ['JSON Lines', compact, (texts) => `${texts.join('\n')}\n`, 'line 31'],
  ['JSON Lines with CRLF', compact, (texts) => texts.join('\r\n'), 'line 31'],
  ['documents', pretty, (texts) => texts.join('\n'), 'line 421'],
  ['a one-line array', compact, (texts) => `[${texts.join(',')}]`, 'record 31'],
  ['an array by lines', compact, (texts) => `[\n${texts.join(',\n')}\n]`, 'record 31, line 32'],
  [
    'an indented array',
    pretty,
    (texts) => `[\n  ${texts.join(',\n').replaceAll('\n', '\n  ')}\n]`,
    'record 31, line 422',
  ],
];
const DAMAGE = [
  ['a missing brace', (text) => text.slice(0, -1)],
  ['a cut inside a string', (text) => text.slice(0, text.indexOf('quoted'))],
  ['a cut inside a list', (text) => text.slice(0, text.lastIndexOf(']')).trimEnd()],
  ['a missing quote', (text) => text.replace('"note"', '"note')],
  ['a bare word', (text) => text.replace('"call"', 'call')],
  ['an extra bracket', (text) => text.replace('"calls"', ']"calls"')],
  ['prose', () => 'oops'],
  ['null', () => 'null'],
];

describe.each(LAYOUTS)('%s', (_, write, join, location) => {
  test('reads the same in pieces of any size', async () => {
    for (const size of [1, 7, 1000]) {
      expect(await split(join(RECORDS.map(write)), size)).toEqual({ values: RECORDS, faults: [] });
    }
  });

  test.each(DAMAGE)('%s in record 31 costs only that record', async (_, damage) => {
    const texts = RECORDS.map(write);
    const { values, faults } = await split(join(texts.with(30, damage(texts[30]))), 500);
    expect(values).toEqual(RECORDS.toSpliced(30, 1));
    expect(faults.map((fault) => fault.location)).toEqual([location]);
  });

  test.each([0, 59])('a fault in record %i costs only that record', async (index) => {
    const texts = RECORDS.map(write);
    const { values, faults } = await split(join(texts.with(index, texts[index].slice(0, -1))));
    expect(values).toEqual(RECORDS.toSpliced(index, 1));
    expect(faults).toHaveLength(1);
  });

  test('a file cut anywhere keeps every whole record', async () => {
    const texts = RECORDS.slice(0, 3).map(write);
    const text = join(texts);
    const ends = texts.map((_, count) => join(texts.slice(0, count + 1)).lastIndexOf('}'));
    for (let cut = 0; cut < text.length; cut++) {
      const { values, faults } = await split(text.slice(0, cut));
      expect(values).toEqual(RECORDS.slice(0, ends.filter((end) => end < cut).length));
      expect(faults.length).toBeLessThanOrEqual(1);
    }
  });
});

test('an array that never closes is reported, even if cut between records', async () => {
  expect((await split('[{"a":1},')).faults[0].fault).toMatch(/cut off after record 1/);
});

test('a comment above an array costs no record', async () => {
  expect((await split('// run 2\n[{"a":1},{"a":2}]')).values).toEqual([{ a: 1 }, { a: 2 }]);
});

test('an array of messages is one record, even when the first such line is faulty', async () => {
  const line = '[{"role":"user","content":"hi"},{"role":"assistant","content":"hello"}]';
  expect((await split(`${line}\n${line}`, 5)).values).toHaveLength(2);
  const { values, faults } = await split(`${line.slice(0, 20)}\n${line}\n${line}`);
  expect([values.length, faults.length]).toEqual([2, 1]);
});

test('a record past the size limit is refused and the next is read', async () => {
  const { values, faults } = await split(`{"a":"${'x'.repeat(9000)}"}\n{"b":1}`, 100, 2000);
  expect(values).toEqual([{ b: 1 }]);
  expect(faults).toEqual([
    { location: 'line 1', fault: 'longer than the limit of 2,000 characters' },
  ]);
});

test('a record is yielded before the rest of the file is read', async () => {
  let pieces = 0;
  async function* endless() {
    yield '[';
    for (; ; pieces++) yield '{"a":1},';
  }
  for await (const _ of readJsonRecords(endless())) break;
  expect(pieces).toBeLessThan(5);
});
