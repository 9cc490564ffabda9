import { expect, test } from 'vitest';
import { readRules } from './read-rules.ts';
import { STARTER_RULES } from './starter.ts';
import { writeRules } from './write-rules.ts';

const rule = { id: 'a', type: 'forbidden-call', call: { tool: 'erase' } };
const withArguments = (condition) => [{ ...rule, call: { arguments: condition } }];

test('reads a rule set or a bare list, with or without a byte-order mark', () => {
  const expected = { ruleSet: { requireAll: true, rules: [rule] } };
  expect(readRules(JSON.stringify({ rules: [rule] }))).toEqual(expected);
  expect(readRules(`\uFEFF${JSON.stringify([rule])}\r\n`)).toEqual(expected);
});

test('allows comments and trailing commas, as a rubric does', () => {
  const text = `// Ours\n[${JSON.stringify(rule)}, /* [{ "more" later */]`;
  expect(readRules(text)).toEqual({ ruleSet: { requireAll: true, rules: [rule] } });
});

test.each([
  [[{ ...rule, call: { tools: 'erase' } }], /^Rule “a”, call: .*"tools"/],
  [[rule, rule], /Two rules are called "a"/],
  [[{ type: 'forbid' }], /^Rule 1, type: This must be one of "forbidden-call", /],
  [[{ id: 'a', type: 'forbidden-call' }], /^Rule “a”, call: This is missing/],
  [withArguments({ above: '5' }), /above: This must be a number/],
  [withArguments({ equals: [1] }), /equals: This must be text, a number/],
  ['[{"id": "a", "call": {"tool": "x", "tool": "y"}}]', /^Rule “a”, call.tool: .* twice/],
  [[{ id: 'g', type: 'goal' }], /^Rule “g”: A goal needs/],
  [withArguments({ path: 'to' }), /call\.arguments: A condition needs a test/],
  [withArguments({ exists: false, equals: 1 }), /What does not exist/],
  [withArguments({ any: [{ matches: '(?=x)' }] }), /any\[0\]\.matches: Not an RE2 pattern/],
  [withArguments({ matches: 'a{999}b{999}c{999}' }), /too large/],
  [[], /^rules: /],
  ['\n{"rules": [', /^Line 2: This is not JSON/],
  ['{"not":'.repeat(5000), /nested more than/],
])('names the place and cause of fault %#', (given, expected) => {
  const text = typeof given === 'string' ? given : JSON.stringify(given);
  expect(readRules(text).faults[0]).toMatch(expected);
});

test('reads back what the editor shows', () => {
  const ruleSet = { requireAll: false, rules: STARTER_RULES };
  expect(readRules(writeRules(ruleSet))).toEqual({ ruleSet });
});
