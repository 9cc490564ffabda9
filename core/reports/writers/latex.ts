import { type Document, panelsOf, tableOf } from '../document/document.ts';
import {
  type Cell,
  type Panel,
  plainText,
  present,
  type Table,
  visible,
} from '../document/model.ts';
import { printed } from './grid.ts';

const COMMANDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // At the start of a row, these characters would be read as an argument of the previous row's
  // `\\`.
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '−': '$-$',
  '–': '--',
  '—': '---',
  '“': '``',
  '”': "''",
  '‘': '`',
  '’': "'",
  '…': '\\ldots{}',
  '†': '\\dag{}',
  ε: '$\\varepsilon$',
};

/** The Latin letters that pdfLaTeX's T1 encoding has. */
const TYPESETTABLE =
  /[ -~\u00c0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e]/;

/** Escapes text. A character outside T1 would stop pdfLaTeX, so it is written as its code point. */
function escaped(text: string): string {
  const letters = [...visible(text).normalize()].map((letter) => {
    if ('&%$#_{}'.includes(letter)) return `\\${letter}`;
    const code = letter.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    return COMMANDS[letter] ?? (TYPESETTABLE.test(letter) ? letter : `(U+${code})`);
  });
  return letters.join('');
}

function tableLatex(table: Table, notice: string | null): string[] {
  const { columns, rows, notes, marksOf, cut } = printed(table, { meanings: false });
  const raised = (marks: string) => (marks ? `\\textsuperscript{${escaped(marks)}}` : '');
  const cellLatex = (cell: Cell) =>
    escaped(cell.text) +
    raised(marksOf(cell)) +
    (cell.interval ? ` {\\footnotesize(${escaped(cell.interval)})}` : '') +
    (cell.bounds ? ` {\\footnotesize[${escaped(cell.bounds)}]}` : '');
  const line = (cells: string[]) => `  ${cells.join(' & ')} \\\\`;
  const footnotes = present([
    ...notes.map(({ mark, text }) => `${raised(mark)}${escaped(text)}`),
    cut,
    notice,
  ]);
  return present([
    '\\begin{center}\\small',
    '\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `\\begin{tabular}{${columns.map(({ holds }) => (holds ? 'l' : 'r')).join('')}}`,
    '  \\toprule',
    line(columns.map(({ name }) => escaped(name))),
    '  \\midrule',
    ...rows.map((row) => line(row.map(cellLatex))),
    '  \\bottomrule',
    '\\end{tabular}}',
    footnotes.length > 0 &&
      `\\par\\nopagebreak\\smallskip{\\footnotesize ${footnotes.join(' ')}\\par}`,
    '\\end{center}',
  ]);
}

function panelLatex(panel: Panel, notice: string | null): string[] {
  const table = tableOf(panel);
  if (!table && !panel.notes?.length) return [];
  return present([
    `\\subsubsection*{${escaped(panel.title)}}`,
    panel.table && panel.caption && `${escaped(panel.caption)}.\\nopagebreak`,
    table && tableLatex(table, notice).join('\n'),
    ...(panel.notes ?? []).map((note) => escaped(plainText(note))),
  ]);
}

/** A document that compiles as it is. A table pasted elsewhere needs only booktabs and graphicx. */
export function writeLatex({ title, scope, notice, chapters }: Document): string {
  const preamble = [
    '\\documentclass{article}',
    '\\usepackage[T1]{fontenc}',
    '\\usepackage[margin=2.2cm]{geometry}',
    '\\usepackage{booktabs,graphicx,parskip}',
    '\\begin{document}',
  ];
  const blocks = present([
    preamble.join('\n'),
    `{\\LARGE ${escaped(title)}\\par}`,
    notice && `\\textbf{${notice}}`,
    escaped(scope),
    ...chapters.flatMap(({ title, pages, methods }) => [
      `\\section*{${escaped(title)}}`,
      ...pages.flatMap((page) => [
        `\\subsection*{${page.name}}`,
        `\\textbf{${escaped(page.finding)}.} ${escaped(plainText(page.basis))}`,
        ...page.cautions.map((caution) => `\\emph{${escaped(plainText(caution))}}`),
        ...panelsOf(page).flatMap((panel) => panelLatex(panel, notice && 'Synthetic data.')),
      ]),
      ...(methods ? ['\\subsection*{Methods}', escaped(methods)] : []),
    ]),
    '\\end{document}',
  ]);
  return `${blocks.join('\n\n')}\n`;
}
