import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { DIGITS, FIXED_KEYS, grantKeys } from './keys.ts';

test('with more options than free keys, no key does two things', () => {
  const wishes = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJ0123456789?-=[] '];
  const options = wishes.map((key, index) => ({ id: `o${index}`, name: key, key }));
  const granted = grantKeys([
    { id: 'q', key: 'q', options },
    { id: 'r', key: 'q', options },
  ]).map(({ key }) => key);
  const labeling = FIXED_KEYS.flatMap(({ keys }) => keys.flatMap(([names]) => names));
  const all = [...granted, ...new Set([...labeling, ...DIGITS])];
  expect(granted.join('')).toBe('qbhinorstuwy');
  expect(new Set(all).size).toBe(all.length);
});

test.each(Object.values(BUILT_IN_RUBRICS))(
  '$name gets every key that it asks for',
  ({ questions }) => {
    const wishes = questions
      .flatMap((question) => [question, ...question.options])
      .flatMap(({ key }) => key ?? []);
    expect(grantKeys(questions).map(({ key }) => key)).toEqual(wishes);
  },
);
