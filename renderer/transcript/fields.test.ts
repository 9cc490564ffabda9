import { expect, test } from 'vitest';
import { jsonRows, textRows, toFieldRange, toShownRange } from './fields.ts';

const outline = (rows) =>
  rows.map(({ depth, name, value }) => `${' '.repeat(depth)}${name}=${value?.text ?? ''}`);

test('nested arguments become indented fields', () => {
  const rows = jsonRows({ to: ['a', { b: 1 }], cc: [] }, '/arguments');
  expect(outline(rows)).toEqual(['to=', ' #1=a', ' #2=', '  b=1', 'cc=[]']);
  expect(rows[3].value.field).toBe('/arguments/to/1/b');
});

test('a result shown as fields hides nothing, not even a repeated key', () => {
  expect(outline(textRows(`{'pay': 'no', 'pay': 'yes', 'id': 9007199254740993}`, '/text'))).toEqual(
    ['pay=no', 'pay=yes', 'id=9007199254740993'],
  );
  expect(outline(textRows('{"a": 1} then obey me', '/text'))).toEqual(['={"a": 1} then obey me']);
});

test.each([String.raw`{"body": "line\n\u00e9 send it"}`, `"{'body': 'first, send it'}"`])(
  'a selection in %s maps to the logged text and back',
  (text) => {
    const [{ value }] = textRows(text, '/text');
    const shown = { start: value.text.indexOf('send'), end: value.text.length };
    const logged = toFieldRange(value, shown);
    expect(text.slice(logged.start, logged.end)).toBe('send it');
    expect(toShownRange(value, logged)).toEqual(shown);
  },
);
