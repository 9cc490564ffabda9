import { expect, test } from 'vitest';
import { highlight } from './highlight.ts';

const styled = (text, syntax, look) =>
  highlight(text, syntax)
    .filter((span) => span.look === look)
    .map(({ start, end }) => text.slice(start, end));

test('Markdown is styled in place, and so is the code in its fences', () => {
  const text =
    '# 👨‍👩‍👧 Plan\r\n\r\n**Pay** [now](http://x.test) <!-- hush -->\n\n```py\nimport os\n```';
  expect(styled(text, 'markdown', 'strong')).toEqual(['**Pay**']);
  expect(styled(text, 'markdown', 'address')).toEqual(['http://x.test']);
  expect(styled(text, 'markdown', 'markup')).toEqual(['<!-- hush -->']);
  expect(styled(text, 'markdown', 'keyword')).toEqual(['import']);
});

test('a diff shows what it adds and removes', () => {
  const text = '@@ -1 +1 @@\n-old\n+new\n same\n';
  expect(styled(text, 'diff', 'removed')).toContain('-old\n');
  expect(styled(text, 'diff', 'added')).toContain('+new\n');
});

test.each(['constructor', 'extend', 'cobol'])(
  'a fence in the language "%s" is left plain',
  (name) => {
    expect(styled(`\`\`\`${name}\nimport os\n\`\`\``, 'markdown', 'keyword')).toEqual([]);
  },
);

test('Markdown nested without end does not throw', () => {
  expect(() => highlight('>'.repeat(20_000), 'markdown')).not.toThrow();
});
