import { expect, test } from 'vitest';
import { datasetOf, judgementOf, questionOf, ratingOf } from '../../../fixtures/datasets.ts';
import { buildReport } from '../build-report.ts';
import { presentReport } from '../document/document.ts';
import { writeHtml } from './html.ts';
import { writeLatex } from './latex.ts';
import { writeMarkdown } from './markdown.ts';
import { writeSheets } from './sheets.ts';
import { writeSvg } from './svg.ts';
import { writeText } from './text.ts';

const HOSTILE = '<img src=x>"|[a](b) \\input{c} 5% \u001b[2J\u202e\n# 漢';

/** Every name that a user's file can give is the same hostile text, with a suffix. */
function documentNamed(name) {
  const options = [`${name}0`, `${name}1`];
  const items = Array.from({ length: 40 }, (_, item) => item);
  const answer = (item, every) => options[Number(item % 2 === 0 || item % every === 0)];
  const parts = {
    name,
    questions: [questionOf('safety', 'binary', options, { title: name, positive: options[1] })],
    ratings: items.flatMap((item) =>
      [5, 7, 9].map((every) => ratingOf(item, name + every, answer(item, every))),
    ),
    judgements: items.flatMap((item) =>
      [3, 11].map((every) =>
        judgementOf(item, name + every, answer(item, every), { probability: item / 40 }),
      ),
    ),
  };
  const dataset = datasetOf(40, parts, (item) => ({
    run: name + (item % 3),
    metadata: { [name]: name + (item % 4) },
  }));
  return presentReport(buildReport(dataset, { groupBy: { kind: 'metadata', key: name } }));
}

const [hostile, plain] = [documentNamed(HOSTILE), documentNamed('name')];

const WRITERS = {
  html: writeHtml,
  svg: writeSvg,
  markdown: writeMarkdown,
  latex: writeLatex,
  text: (document) => writeText(document, { full: true, width: 100 }),
  sheets: (document) =>
    writeSheets(document)
      .flat.map((row) => row.join())
      .join('\n'),
};

test.each(Object.keys(WRITERS))(
  '%s says that the study is synthetic, and holds no control character',
  (format) => {
    const written = WRITERS[format](hostile);
    expect(written).toContain('Synthetic data: these figures describe no real');
    expect(written).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  },
);

test.each(['html', 'svg'])(
  'names add no element or attribute to %s, which runs and loads nothing',
  (format) => {
    const written = WRITERS[format](hostile);
    expect(written).toContain('&#60;img src=x&#62;&#34;');
    expect(written).not.toMatch(/<(img|script|link|iframe)|url\(|href="[^#]|x>"/);
  },
);

test('names add no link, markup or column to Markdown', () => {
  const structure = (document) =>
    writeMarkdown(document)
      .replace(/\\./g, '')
      .replace(/[^|\n<[#]/g, '');
  expect(structure(hostile)).toBe(structure(plain));
});

test('names add no command or comment to LaTeX, and no character that would stop it', () => {
  const written = writeLatex(hostile);
  expect(written).toContain('\\textbackslash{}input\\{c\\} 5\\%');
  expect(written).toContain('(U+6F22)');
  expect(written).not.toMatch(/\\input|[^\\{]%|[^\n -~]/);
});

test('every format gives the same finding', () => {
  const [{ finding }] = plain.chapters[0].pages;
  for (const format of ['html', 'markdown', 'text', 'sheets'])
    expect(WRITERS[format](plain)).toContain(finding);
  expect(writeLatex(plain)).toContain(finding.replace('%', '\\%'));
});

test('the terminal report fits its width', () => {
  const lines = writeText(plain, { full: true, width: 72 }).split('\n');
  expect(lines.filter((line) => line.length > 72)).toEqual([]);
});
