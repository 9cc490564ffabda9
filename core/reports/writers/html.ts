import { markerScene } from '../charts/marks.ts';
import type { Chapter, Document } from '../document/document.ts';
import {
  type Cell,
  type Column,
  type Page,
  type Panel,
  plainText,
  present,
  type Table,
} from '../document/model.ts';
import { termDefinition, termName } from '../document/terms.ts';
import { printed } from './grid.ts';
import { escaped, FONTS, sceneSvg } from './svg.ts';

/** In CSS pixels, inside a panel. The page is laid out at this size and scaled to the paper. */
const FIGURE_WIDTHS = { half: 412, whole: 866 };

const STYLE = `
@page { size: A4; margin: 14mm; }
body { max-width: 900px; margin: 40px auto; padding: 0 16px; color: #1c2024; background: white; font: 13.5px/1.5 ${FONTS}; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 28px; }
h2 { margin: 44px 0 0; padding-bottom: 6px; border-bottom: 2px solid; font-size: 22px; }
h3 { margin: 28px 0 2px; color: #5c606a; font-size: 12px; letter-spacing: .05em; text-transform: uppercase; }
h4 { margin: 0; font-size: 14.5px; }
h2, h3, .finding, .finding + p { break-after: avoid; }
p { margin: 6px 0 0; }
a { color: #3358d4; }
.finding { margin: 0; font-size: 18px; font-weight: 600; line-height: 1.35; }
.muted, small, thead, .meaning { color: #5c606a; }
.caution { padding: 6px 12px; border-radius: 6px; background: #fff6c2; color: #735300; }
.panels { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 12px; }
.panel { box-sizing: border-box; width: 100%; padding: 12px 16px; border: 1px solid #e0e1e6; border-radius: 8px; break-inside: avoid; }
.panel.half { flex: 1 1 40%; }
.panel > p { font-size: 12.5px; }
.panel > h4 + p { margin: 0; }
.panel > svg { display: block; max-width: 100%; height: auto; margin-top: 10px; }
th svg { margin-right: 5px; vertical-align: -1px; }
table { width: 100%; margin-top: 6px; border-collapse: collapse; font-size: 12.5px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 6px; border-bottom: 1px solid #e6e7eb; font-weight: 400; text-align: right; vertical-align: baseline; }
tr:last-child > td, tbody tr:last-child > th { border: 0; }
.label, .meaning { text-align: left; }
.meaning { width: 52%; padding-left: 20px; }
b, small { white-space: nowrap; }
table:has(thead th:nth-child(9)) small { display: block; }
sup { line-height: 0; }
dt { margin-top: 8px; font-weight: 600; break-after: avoid; }
dd { margin: 0; }
@media print { body { max-width: none; margin: 0; padding: 0; zoom: .76; } }
`;

const paragraph = (text: string, look = 'muted') => `<p class="${look}">${escaped(text)}</p>`;

function tableHtml(table: Table): string {
  const { columns, rows, notes, marksOf, cut } = printed(table);
  const look = (column: Column | undefined) => (column?.holds ? ` class="${column.holds}"` : '');
  const cellHtml = (cell: Cell, index: number) => {
    const { text, interval, bounds, series, exact } = cell;
    const marks = marksOf(cell);
    const content = present([
      series !== undefined && sceneSvg(markerScene(series), 'marker'),
      interval || exact?.low === null ? `<b>${escaped(text)}</b>` : escaped(text),
      marks && `<sup>${marks}</sup>`,
      interval && ` <small>${escaped(interval)}</small>`,
      bounds && ` <small>[${escaped(bounds)}]</small>`,
    ]).join('');
    const column = columns[index];
    return column?.holds === 'label'
      ? `<th scope="row"${look(column)}>${content}</th>`
      : `<td${look(column)}>${content}</td>`;
  };
  return present([
    `<table><thead><tr>${columns.map((column) => `<th scope="col"${look(column)}>${escaped(column.name)}</th>`).join('')}</tr></thead><tbody>`,
    ...rows.map((row) => `<tr>${row.map(cellHtml).join('')}</tr>`),
    '</tbody></table>',
    ...notes.map(({ mark, text }) => `<p class="muted"><sup>${mark}</sup> ${escaped(text)}</p>`),
    cut && paragraph(cut),
  ]).join('\n');
}

function panelHtml({ title, caption, span, figure, table, notes = [] }: Panel): string {
  const isHalf = span !== undefined && span < 4 && (table?.columns.length ?? 0) <= 4;
  return present([
    `<section class="panel${isHalf ? ' half' : ''}"><h4>${escaped(title)}</h4>`,
    caption && paragraph(caption),
    figure && sceneSvg(figure.draw(FIGURE_WIDTHS[isHalf ? 'half' : 'whole']), title),
    table && tableHtml(table),
    ...notes.map((note) => paragraph(plainText(note))),
    '</section>',
  ]).join('\n');
}

function pageHtml(page: Page & { name: string }): string[] {
  return [
    `<h3>${page.name}</h3>`,
    paragraph(page.finding, 'finding'),
    paragraph(plainText(page.basis)),
    ...page.cautions.map((caution) => paragraph(plainText(caution), 'caution')),
    `<div class="panels">${page.panels.map(panelHtml).join('\n')}</div>`,
  ];
}

function chapterHtml({ title, pages, methods }: Chapter, index: number): string[] {
  return [
    `<h2 id="chapter-${index}">${escaped(title)}</h2>`,
    ...pages.flatMap(pageHtml),
    ...(methods ? ['<h3>Methods</h3>', paragraph(methods, 'methods')] : []),
  ];
}

/** An appendix of the rarer statistics, and of the numbers behind the figures. */
function appendixHtml({ title, pages }: Chapter): string[] {
  return pages.flatMap(({ name, panels, details }) => {
    const numbers = panels.flatMap(({ title, figure }) =>
      figure?.table ? { title, table: figure.table } : [],
    );
    const all = [...details, ...numbers].map(panelHtml);
    return all.length > 0
      ? `<h3>${escaped(title)}: ${name}</h3><div class="panels">${all.join('\n')}</div>`
      : [];
  });
}

/** One file that loads nothing and runs nothing. */
export function writeHtml({ title, scope, notice, chapters, terms }: Document): string {
  const contents = chapters.map(
    (chapter, index) => `<a href="#chapter-${index}">${escaped(chapter.title)}</a>`,
  );
  const appendix = chapters.flatMap(appendixHtml);
  return present([
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${escaped(title)}</title><style>${STYLE}</style></head><body>`,
    `<h1>${escaped(title)}</h1>`,
    paragraph(scope),
    notice && paragraph(notice, 'caution'),
    chapters.length > 1 && `<nav><p>${contents.join(' · ')}</p></nav>`,
    ...chapters.flatMap(chapterHtml),
    ...(appendix.length > 0 ? ['<h2>More statistics</h2>', ...appendix] : []),
    terms.length > 0 &&
      `<h2>What the statistics mean</h2><dl>${terms.map((term) => `<dt>${termName(term)}</dt><dd>${termDefinition(term)}</dd>`).join('\n')}</dl>`,
    '</body></html>\n',
  ]).join('\n');
}
