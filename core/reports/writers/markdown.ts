import { type Document, panelsOf, tableOf } from '../document/document.ts';
import { type Panel, plainText, present, type Table, visible } from '../document/model.ts';
import { termDefinition, termName } from '../document/terms.ts';
import { bracketed, cellText, printed } from './grid.ts';

/**
 * Escapes Markdown, and also stops a name from opening a list or becoming a link or mention on
 * GitHub.
 */
function escaped(text: string): string {
  return visible(text)
    .trim()
    .replace(/[\\`*_[\]<>|#~&$!@]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replace(/^[-+=]|(?<=^\d+)[.)](?= |$)/, '\\$&');
}

function tableMarkdown(table: Table): string[] {
  const { columns, rows, notes, marksOf, cut } = printed(table, { meanings: false });
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  return present([
    [
      line(columns.map(({ name }) => escaped(name))),
      line(columns.map(({ holds }) => (holds ? '---' : '--:'))),
      ...rows.map((row) =>
        line(row.map((cell) => escaped(cellText(cell) + bracketed(marksOf(cell))))),
      ),
    ].join('\n'),
    ...notes.map(({ mark, text }) => escaped(`${bracketed(mark)} ${text}`)),
    cut,
  ]);
}

function panelMarkdown(panel: Panel): string[] {
  const table = tableOf(panel);
  if (!table && !panel.notes?.length) return [];
  return present([
    `#### ${escaped(panel.title)}`,
    panel.table && panel.caption && escaped(`${panel.caption}.`),
    ...(table ? tableMarkdown(table) : []),
    ...(panel.notes ?? []).map((note) => escaped(plainText(note))),
  ]);
}

export function writeMarkdown({ title, scope, notice, chapters, terms }: Document): string {
  const blocks = present([
    `# ${escaped(title)}`,
    notice && `> **${notice}**`,
    escaped(scope),
    ...chapters.flatMap(({ title, pages, methods }) => [
      `## ${escaped(title)}`,
      ...pages.flatMap((page) => [
        `### ${page.name}`,
        `**${escaped(page.finding)}.**`,
        escaped(plainText(page.basis)),
        ...page.cautions.map((caution) => `> ${escaped(plainText(caution))}`),
        ...panelsOf(page).flatMap(panelMarkdown),
      ]),
      ...(methods ? ['### Methods', escaped(methods)] : []),
    ]),
    terms.length > 0 && '## What the statistics mean',
    terms.map((term) => `- **${termName(term)}.** ${termDefinition(term)}`).join('\n'),
  ]);
  return `${blocks.join('\n\n').trimEnd()}\n`;
}
