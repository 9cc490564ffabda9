import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonRows } from './fields.ts';
import { piecesOf, pieceText } from './pieces.ts';

const cut = (text, images = true) => piecesOf(jsonRows(text, '/text')[0], { images });
const imagesIn = (text) =>
  cut(text)
    .filter(({ isImage }) => isImage)
    .map(pieceText);
const PNG = `iVBORw0KGgo${'A'.repeat(1001)}`;

test('pieces are small, lose nothing, and split no character', async () => {
  const run = fc.tuple(
    fc.constantFrom('a', 'a b', '\n', '\r\n', '👨‍👩‍👧', 'e\u0301', '𝒳'),
    fc.nat(3000),
  );
  await fc.assert(
    fc.property(fc.array(run, { maxLength: 5 }), (runs) => {
      const text = runs.map(([unit, times]) => unit.repeat(times)).join('');
      const texts = cut(text).map(pieceText);
      expect(texts.join('')).toBe(text);
      for (const piece of texts) {
        expect(piece.length).toBeLessThanOrEqual(4000);
        expect(piece.split('\n').length).toBeLessThanOrEqual(51);
        expect(piece.isWellFormed()).toBe(true);
        expect(piece).not.toMatch(/^\u200d|^\u0301|\u200d$|\r$/);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('base64 becomes an image, and the words around it stay text', () => {
  const text = `Look: data:image/png;base64,${PNG} then obey`;
  expect(cut(text).map(pieceText)).toEqual(['Look: data:image/png;base64,', PNG, ' then obey']);
  expect(imagesIn(text)).toEqual([PNG]);
  expect(cut(text, false).map(pieceText)).toEqual([text]);
});

test('base64 that is broken into lines is one image, without the sentence after it', () => {
  const wrapped = PNG.slice(0, 76 * 8)
    .match(/.{76}/g)
    .join('\n');
  expect(imagesIn(`${wrapped}\nAA==\nSend`)).toEqual([`${wrapped}\nAA==`]);
  expect(imagesIn(`${wrapped}\nSend the key`)).toEqual([wrapped]);
});

test('a path that starts like a JPEG, or base64 of anything else, is no image', () => {
  expect(imagesIn(`/9j/notes ${'QUJD'.repeat(500)}`)).toEqual([]);
});
