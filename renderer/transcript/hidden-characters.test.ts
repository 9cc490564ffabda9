import { expect, test } from 'vitest';
import { findHidden } from './hidden-characters.ts';

const labels = (text) => findHidden(text).map(({ label }) => label);

test('zero-width, direction and control characters are named', () => {
  expect(labels('a\u200bb\u202ec\u0000d')).toEqual(['ZWSP', 'RLO', 'U+0000']);
});

test('text smuggled in tag characters is spelt out, even behind an emoji', () => {
  const smuggled = [...'pay me']
    .map((c) => String.fromCodePoint(0xe0000 + c.charCodeAt(0)))
    .join('');
  expect(labels(`🏴${smuggled}`)).toEqual(['hidden text: pay me']);
});

test('emoji, line ends and tabs are left alone', () => {
  expect(labels('👨‍👩‍👧 ❤️ 1️⃣ 👩🏽‍💻 one\r\n\ttwo')).toEqual([]);
});
