import { type Document, panelsOf, tableOf } from '../document/document.ts';
import { type Panel, plainText, present, visible } from '../document/model.ts';

type Row = (string | number | null)[];

const COLUMNS = [
  'question',
  'section',
  'table',
  'row',
  'column',
  'value',
  'low',
  'high',
  'count',
  'total',
  'shown',
  'note',
  'least',
  'most',
];

const cleaned = (row: Row): Row =>
  row.map((cell) => (typeof cell === 'string' ? visible(cell) : cell));

/** One row for each number, unrounded, with shares from 0 to 1. */
function rowsOf(panel: Panel): Row[] {
  const { columns = [], rows = [] } = tableOf(panel) ?? {};
  return rows.flatMap((cells) => {
    const labels = cells.filter((_, index) => columns[index]?.holds === 'label');
    return cells.flatMap(({ text, exact, reason, provisional }, index): Row[] => {
      const column = columns[index];
      if (!column || column.holds || text === '') return [];
      const { value = null, low = null, high = null, count = null, total = null } = exact ?? {};
      const note = present([
        provisional && 'Provisional.',
        reason,
        ...labels.map((label) => label.reason),
      ]).join(' ');
      return [
        [
          panel.title,
          labels.map((label) => label.text).join(' / '),
          column.name,
          value,
          low,
          high,
          count,
          total,
          text,
          note,
          exact?.least ?? null,
          exact?.most ?? null,
        ],
      ];
    });
  });
}

/** The report for a spreadsheet: its sentences, and its numbers in long form. */
export function writeSheets({ title, scope, notice, chapters }: Document) {
  const sentence = (question: string, section: string, kind: string, text: string): Row => [
    question,
    section,
    kind,
    text,
  ];
  const sentences = present([
    sentence('', '', 'Study', `${title}: ${scope}`),
    notice !== null && sentence('', '', 'Notice', notice),
    ...chapters.flatMap(({ title, pages, methods }) => [
      ...pages.flatMap((page) => [
        sentence(title, page.name, 'Finding', page.finding),
        sentence(title, page.name, 'Basis', plainText(page.basis)),
        ...page.cautions.map((caution) =>
          sentence(title, page.name, 'Caution', plainText(caution)),
        ),
        ...panelsOf(page).flatMap((panel) =>
          (panel.notes ?? []).map((note) =>
            sentence(title, page.name, panel.title, plainText(note)),
          ),
        ),
      ]),
      methods !== null && sentence(title, 'Methods', 'Methods', methods),
    ]),
  ]).map(cleaned);
  const numbers = chapters
    .flatMap(({ title, pages }) =>
      pages.flatMap((page) =>
        panelsOf(page)
          .flatMap(rowsOf)
          .map((row) => [title, page.name, ...row]),
      ),
    )
    .map(cleaned);
  const gap: Row = Array.from({ length: COLUMNS.indexOf('note') - 3 }, () => null);
  return {
    workbook: [
      { name: 'Findings', rows: [['question', 'section', 'about', 'text'], ...sentences] },
      { name: 'Figures', rows: [COLUMNS, ...numbers] },
    ],
    /** Everything as one table, in which each sentence is a row with only a note. */
    flat: [
      COLUMNS,
      ...sentences.map((row) => [...row.toSpliced(3, 0, ...gap), null, null]),
      ...numbers,
    ],
  };
}
