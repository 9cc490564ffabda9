import type { ImportOptions } from '../import/entries.ts';
import type { TableMapping } from '../import/table-preview.ts';
import type { Metadata } from '../trajectory.ts';
import { DEFAULT_QUESTION } from './import-questions.ts';
import { keyColumns, namedRaters } from './mapping.ts';
import { fold, quote } from './spelling.ts';
import { columnOf, type Fault, type Row, type Table } from './table.ts';

/** These describe a judge's answer. In a wide table they follow its name, as in `guard_probability`. */
const JUDGE_DETAILS = ['probability', 'confidence', 'rationale'] as const;
const ROW_DETAILS = ['question', 'step', 'scale', 'order', 'positive'] as const;
const LONG_DETAILS = [
  ...(['kind', 'version', 'outcome', 'revised', 'shown', 'saw_verdicts', 'queue'] as const),
  ...(['active_ms', 'note', 'flagged', 'evidence'] as const),
];

type Detail = (typeof JUDGE_DETAILS | typeof ROW_DETAILS | typeof LONG_DETAILS)[number];
export type Kind = 'human' | 'judge' | 'adjudicator';

const KINDS = new Map<string, Kind>([
  ['', 'human'],
  ['human', 'human'],
  ['judge', 'judge'],
  ['adjudicator', 'adjudicator'],
]);

/** One cell of labels with what its row says about it, all still as text. */
export interface RawRating {
  location: string;
  item: string;
  rater: string;
  kind: Kind;
  question: string;
  label: string;
  details: Partial<Record<Detail, string>>;
}

export interface Ratings {
  file: string;
  format: string;
  ratings: RawRating[];
  items: Map<string, { task?: string; metadata: Metadata }>;
  faults: Fault[];
}

/** One column of labels. A wide table's says whose they are; a long table's rows do. */
interface LabelColumn {
  index: number;
  rater?: string;
  kind?: Kind;
  question?: string;
  suffix: string;
  details: [Detail, number][];
}

/** Turns a long or wide table into one rating for each cell of labels. */
export function readRatings(table: Table, mapping: TableMapping, options: ImportOptions): Ratings {
  const { file, format, header } = table;
  const at = (name: string) => header.indexOf(name);
  const columns = labelColumnsOf(header, mapping);
  const [itemAt, raterAt] = [mapping.item.map(at), at(mapping.raterColumn ?? '')];
  // Some programs leave off a row's empty last cells, but no row can do without a label.
  const firstLabel = Math.min(...columns.map(({ index }) => index));
  const needed = Math.max(...itemAt, raterAt, firstLabel) + 1;
  const kindsByName = new Map<string, Kind>([
    ...(options.judges ?? []).map((name) => [fold(name), 'judge'] as const),
    ...(options.reference ? [[fold(options.reference), 'adjudicator'] as const] : []),
  ]);
  const kindOf = (rater: string, given = '') =>
    (kindsByName.size > 0 ? kindsByName.get(fold(rater)) : undefined) ??
    KINDS.get(given) ??
    KINDS.get(fold(given));

  const ratings: RawRating[] = [];
  const faults = [...table.faults];
  const rowsByItem = new Map<string, Row[]>();
  for (const row of table.rows) {
    const { location, cells } = row;
    const item = itemAt.length > 0 ? joined(row, itemAt) : `${baseName(file)}, ${location}`;
    const rowRater = mapping.raterColumn && cells[raterAt]?.trim();
    if (cells.length < needed) {
      faults.push({
        location,
        reason: `the row ends after ${cells.length} of ${header.length} cells`,
      });
    } else if (item === '' || rowRater === '') {
      faults.push({ location, reason: `the row names no ${item === '' ? 'item' : 'rater'}` });
    } else {
      const rows = rowsByItem.get(item);
      if (rows) rows.push(row);
      else rowsByItem.set(item, [row]);
      for (const column of columns) {
        const details: RawRating['details'] = {};
        for (const [name, index] of column.details) if (cells[index]) details[name] = cells[index];
        const rater = column.rater ?? rowRater ?? '';
        const kind = column.kind ?? kindOf(rater, details.kind);
        const question =
          column.question ?? (details.question?.trim() || options.question || DEFAULT_QUESTION);
        const label = cells[column.index] ?? '';
        if (kind) {
          ratings.push({
            location: location + column.suffix,
            item,
            rater,
            kind,
            question,
            label,
            details,
          });
        } else {
          const reason = `the kind ${quote(details.kind ?? '')} is not human, judge or adjudicator`;
          faults.push({ location, reason });
        }
      }
    }
  }
  const used = [
    ...keyColumns(mapping).map(at),
    ...columns.flatMap(({ details }) => details.map(([, index]) => index)),
  ];
  const isMixed = mapping.raterColumn !== undefined && namedRaters(mapping).length > 0;
  return {
    file,
    format,
    ratings: isMixed ? withoutRepeats(ratings) : ratings,
    faults,
    items: describeItems(header, rowsByItem, mapping, used),
  };
}

/** In a long table, a judge's own column repeats on each rater's row, or is filled in on only one. */
function withoutRepeats(ratings: RawRating[]): RawRating[] {
  const slots = Map.groupBy(ratings, ({ item, rater, kind, question, details }) =>
    [item, rater, kind, question, details.step].join('\0'),
  );
  return [...slots.values()].flatMap((slot) => {
    const given = new Map(slot.map((rating) => [rating.label.trim(), rating]));
    if (given.size > 1) given.delete('');
    return [...given.values()];
  });
}

function labelColumnsOf(header: string[], mapping: TableMapping): LabelColumn[] {
  const locate = (names: readonly Detail[], prefix = '') =>
    names
      .map((name): [Detail, number] => [name, columnOf(header, prefix + name)])
      .filter(([, index]) => index !== -1 && !keyColumns(mapping).includes(header[index] ?? ''));
  const long = mapping.labelColumns.map((name, _, all) => ({
    index: header.indexOf(name),
    question: all.length > 1 ? name : undefined,
    suffix: all.length > 1 ? `, column ${name}` : '',
    details: locate([...ROW_DETAILS, ...JUDGE_DETAILS, ...LONG_DETAILS]),
  }));
  const wide = namedRaters(mapping).map((name): LabelColumn => {
    const isJudge = mapping.judges.includes(name);
    // With one judge there is no doubt whose a plain `probability` column is.
    const prefixes = [...(mapping.judges.length === 1 ? [''] : []), `${name}_`, `${name}.`];
    const own = isJudge ? prefixes.flatMap((prefix) => locate(JUDGE_DETAILS, prefix)) : [];
    return {
      index: header.indexOf(name),
      rater: name,
      kind: isJudge ? 'judge' : name === mapping.reference ? 'adjudicator' : 'human',
      suffix: `, column ${name}`,
      details: [...locate(ROW_DETAILS), ...own],
    };
  });
  return [...long, ...wide];
}

/** A column that has no other use, and never differs within an item, describes the item. */
function describeItems(
  header: string[],
  rowsByItem: Map<string, Row[]>,
  { task }: TableMapping,
  used: number[],
): Ratings['items'] {
  const firstIn = (rows: Row[], index: number) =>
    rows.find(({ cells }) => cells[index]?.trim())?.cells[index]?.trim();
  const isConstant = (rows: Row[], index: number) => {
    const first = firstIn(rows, index);
    return rows.every(({ cells }) => [first, '', undefined].includes(cells[index]?.trim()));
  };
  const groups = [...rowsByItem];
  const described = [...header.entries()].filter(
    ([index, name]) =>
      name !== '' &&
      fold(name) !== 'task' &&
      !used.includes(index) &&
      groups.every(([, rows]) => isConstant(rows, index)),
  );
  const taskAt = task.map((name) => header.indexOf(name));
  return new Map(
    groups.map(([item, rows]) => {
      const values = described.flatMap(([index, name]) => {
        const value = firstIn(rows, index);
        return value === undefined ? [] : [[name, value] as const];
      });
      const named = rows.map((row) => joined(row, taskAt)).find(Boolean);
      return [item, { task: named, metadata: Object.fromEntries(values) }];
    }),
  );
}

function joined({ cells }: Row, columns: number[]): string {
  const parts = columns.map((index) => cells[index]?.trim() ?? '');
  return parts.some(Boolean) ? parts.join('/') : '';
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
