import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { type Document, panelsOf, tableOf } from '../document/document.ts';
import {
  type Page,
  type Panel,
  plainText,
  present,
  type Table,
  visible,
} from '../document/model.ts';
import { termDefinition, termName } from '../document/terms.ts';
import { bracketed, cellText, printed } from './grid.ts';

const WIDEST = 100;

function wrap(text: string, width: number, indent = ''): string {
  const words = visible(text).replace(/ +/g, ' ');
  return wrapAnsi(words, width - indent.length).replace(/^/gm, indent);
}

/** A table that is too wide continues below, under its labels again. */
function tableText(table: Table, width: number): string {
  const { columns, rows, notes, marksOf, cut } = printed(table, { meanings: false });
  const laid = columns.map(({ name, holds }, index) => {
    const cells = rows.flatMap((row) => row[index] ?? []);
    const texts = [name, ...cells.map((cell) => cellText(cell) + bracketed(marksOf(cell)))].map(
      visible,
    );
    const size = Math.max(...texts.map((text) => stringWidth(text)));
    const isCounts = cells.every(({ interval }) => !interval) && holds === undefined;
    const padded = texts.map((text) => {
      const gap = ' '.repeat(size - stringWidth(text));
      return isCounts ? gap + text : text + gap;
    });
    return { holds, size, lines: padded.toSpliced(1, 0, '─'.repeat(size)) };
  });
  const labels = laid.filter(({ holds }) => holds === 'label');
  const parts = [labels];
  for (const column of laid.filter(({ holds }) => holds !== 'label')) {
    const part = parts.pop() ?? labels;
    const fits =
      part === labels || [...part, column].reduce((sum, { size }) => sum + size + 2, 0) <= width;
    parts.push(...(fits ? [[...part, column]] : [part, [...labels, column]]));
  }
  const blocks = parts.map((part) =>
    Array.from({ length: rows.length + 2 }, (_, line) =>
      `  ${part.map(({ lines }) => lines[line]).join('  ')}`.trimEnd(),
    ).join('\n'),
  );
  const footnotes = present([...notes.map(({ mark, text }) => `${bracketed(mark)} ${text}`), cut]);
  return [blocks.join('\n\n'), ...footnotes.map((note) => wrap(note, width, '  '))].join('\n');
}

function panelText(panel: Panel, width: number): string {
  const table = tableOf(panel);
  const notes = (panel.notes ?? []).map((note) => wrap(plainText(note), width, '  '));
  if (!table && notes.length === 0) return '';
  return present([wrap(panel.title, width), table && tableText(table, width), ...notes]).join('\n');
}

function heading(text: string, width: number): string {
  const line = visible(text);
  return `${line}\n${'═'.repeat(Math.min(width, stringWidth(line)))}`;
}

/** By default a page has its finding and its first table. */
export function writeText(
  document: Document,
  { full, width: available }: { full: boolean; width: number },
): string {
  const width = Math.max(40, available);
  const measure = Math.min(WIDEST, width);
  const shownOf = (page: Page) => {
    const lead = page.panels.find(({ table }) => table);
    return full ? panelsOf(page) : page.panels.filter((panel) => panel === lead || panel.isGrouped);
  };
  const said = new Set<string>();
  const isNew = (caution: string) => !said.has(caution) && said.add(caution);
  const chapters = document.chapters.flatMap(({ title, pages, methods }) => [
    ...pages.flatMap((page) => [
      `\n${heading(`${title}: ${page.name}`, measure)}\n${wrap(`${page.finding}.`, measure)}`,
      wrap(plainText(page.basis), measure),
      ...page.cautions
        .map(plainText)
        .filter(isNew)
        .map((caution) => wrap(`Caution: ${caution}`, measure)),
      page.remedies.includes('declare-selection')
        ? 'Use --selection random, stratified, validation or hand-picked.'
        : '',
      page.remedies.includes('unweighted') ? 'Use --unweighted.' : '',
      page.remedies.includes('count-more')
        ? 'Use --include-hand-picked or --include-not-blind to count more.'
        : '',
      ...shownOf(page).map((panel) => panelText(panel, width)),
    ]),
    full && methods ? `\n${heading(`${title}: Methods`, measure)}\n${wrap(methods, measure)}` : '',
  ]);
  const glossary = document.terms.map((term) =>
    wrap(`${termName(term)}: ${termDefinition(term)}`, measure),
  );
  return [
    wrap(`${document.title}: ${document.scope}`, measure),
    document.notice && wrap(document.notice, measure),
    ...chapters,
    ...(full
      ? [`\n${heading('What the statistics mean', measure)}`, ...glossary]
      : [
          '\nAdd --full for every statistic and the methods, or --out report.html for the figures.',
        ]),
  ]
    .filter(Boolean)
    .join('\n\n');
}
