import type { ImportOptions } from '../import/entries.ts';
import type { TableMapping } from '../import/table-preview.ts';
import {
  describeItems,
  type ItemDescriptions,
  joined,
  runReader,
  runsOverBlocks,
} from './describe-items.ts';
import { DEFAULT_QUESTION } from './import-questions.ts';
import { keyColumns, namedRaters } from './mapping.ts';
import { type Kind, kindColumnOf, kindNamed, ratersWithProbabilities } from './rater-kind.ts';
import type { ScoredAnswer } from './score-scale.ts';
import { fold, foldName, isMissing, listOf, quote } from './spelling.ts';
import { columnOf, type Fault, type Row, type Table } from './table.ts';

/** These describe a judge's answer. In a wide table they follow its name, as in `guard_probability`. */
const JUDGE_DETAILS = ['probability', 'score', 'confidence', 'rationale'] as const;
const ROW_DETAILS = ['question', 'step', 'scale', 'order', 'positive'] as const;
const LONG_DETAILS = [
  ...(['version', 'outcome', 'meaning', 'revised', 'shown', 'saw_verdicts', 'queue'] as const),
  ...(['active_ms', 'note', 'flagged', 'evidence', 'revised_note', 'revised_evidence'] as const),
  ...(['voided', 'void_reason', 'queue_id'] as const),
];

type Detail = (typeof JUDGE_DETAILS | typeof ROW_DETAILS | typeof LONG_DETAILS)[number];

/** One cell of labels with what its row says about it, all still as text. */
export interface RawRating {
  file: string;
  location: string;
  item: string;
  run?: string;
  rater: string;
  kind: Kind;
  question: string;
  label: string;
  details: Partial<Record<Detail, string>>;
  /** The names of the label's column, and of the details'. */
  column: string;
  detailColumns: Partial<Record<Detail, string>>;
  /** Set once the judge's whole column has been seen. Null is a failure. */
  scored?: ScoredAnswer | null;
}

export interface Ratings {
  file: string;
  format: string;
  ratings: RawRating[];
  /** By `itemKey`. */
  items: ItemDescriptions;
  faults: Fault[];
  warnings: string[];
}

/** One name under two runs is two items. */
export function itemKey({ item, run }: Pick<RawRating, 'item' | 'run'>): string {
  return run === undefined ? item : `${run}\0${item}`;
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
  const [itemAt, raterAt] = [mapping.item.map(at), at(mapping.raterColumn ?? '')];
  const itemOf = (row: Row) =>
    itemAt.length > 0 ? joined(row, itemAt) : `${baseName(file)}, ${row.location}`;
  const labelsAt = [...mapping.labelColumns, ...namedRaters(mapping)].map(at);
  const unlessTaken = (index: number) =>
    index === raterAt || labelsAt.includes(index) ? -1 : index;
  const kindAt = mapping.raterColumn === undefined ? -1 : unlessTaken(kindColumnOf(table, raterAt));
  const runAt = unlessTaken(columnOf(header, 'run'));
  const headedRuns = runsOverBlocks(table.rows, runAt, itemOf);
  const runOf = headedRuns ?? runReader(table.rows, runAt, itemOf);
  // Some programs leave off a row's empty last cells, but no row can do without a label.
  const firstLabel = Math.min(...labelsAt);
  const needed = Math.max(...itemAt, raterAt, firstLabel) + 1;
  const isKindUnsaid =
    mapping.raterColumn !== undefined && kindAt === -1 && !options.judges?.length;
  const scorers = isKindUnsaid ? ratersWithProbabilities(table, raterAt) : [];
  const guessed = scorers.filter(
    (name) => !options.raters?.some((own) => fold(own) === fold(name)),
  );
  const kindsByName = new Map<string, Kind>([
    ...guessed.map((name) => [fold(name), 'judge'] as const),
    ...(options.judges ?? []).map((name) => [fold(name), 'judge'] as const),
    ...(options.reference ? [[fold(options.reference), 'adjudicator'] as const] : []),
  ]);
  const kindOf = (rater: string, given: string) =>
    (kindsByName.size > 0 ? kindsByName.get(fold(rater)) : undefined) ?? kindNamed(given);
  const isJudged = ({ cells }: Row) =>
    kindOf(cells[raterAt]?.trim() ?? '', cells[kindAt] ?? '') === 'judge';
  const columns = labelColumnsOf(table, mapping, isJudged).map((column) => ({
    ...column,
    names: Object.fromEntries(column.details.map(([name, index]) => [name, header[index]])),
  }));

  const ratings: RawRating[] = [];
  const faults = [...table.faults];
  const rowsByItem = new Map<string, Row[]>();
  for (const row of table.rows) {
    const { location, cells } = row;
    const [item, run] = [itemOf(row), runOf(row)];
    const rowRater = mapping.raterColumn && cells[raterAt]?.trim();
    if (cells.length < needed) {
      faults.push({
        location,
        reason: `the row ends after ${cells.length} of ${header.length} cells`,
      });
    } else if (item === '' || rowRater === '') {
      faults.push({
        location,
        reason: `the row names no ${item === '' ? 'item' : 'rater'}`,
      });
    } else {
      const key = itemKey({ item, run });
      const rows = rowsByItem.get(key);
      if (rows) rows.push(row);
      else rowsByItem.set(key, [row]);
      for (const column of columns) {
        const details: RawRating['details'] = {};
        for (const [name, index] of column.details) if (cells[index]) details[name] = cells[index];
        const rater = column.rater ?? rowRater ?? '';
        const kind = column.kind ?? kindOf(rater, cells[kindAt] ?? '');
        const question =
          column.question ?? (details.question?.trim() || options.question || DEFAULT_QUESTION);
        const label = cells[column.index] ?? '';
        if (kind) {
          ratings.push({
            file,
            location: location + column.suffix,
            item,
            run,
            rater,
            kind,
            question,
            label,
            details,
            column: header[column.index] ?? '',
            detailColumns: column.names,
          });
        } else {
          const reason = `the kind ${quote(cells[kindAt] ?? '')} is not human, judge or adjudicator`;
          faults.push({ location, reason });
        }
      }
    }
  }
  const used = [
    kindAt,
    runAt,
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
    warnings: [
      ...(guessed.length === scorers.length ? idleRaters(ratings, mapping, options) : []),
      ...(guessed.length > 0
        ? [
            `Only ${listOf(guessed)} gave probabilities, and so counted among the judges. To count a name among the people, give it to --raters.`,
          ]
        : []),
      ...(headedRuns
        ? ['Each run is named only on its first row, so it was applied to the rows below it.']
        : []),
    ],
  };
}

/** Someone who names raters of a long table expects the others to be left out. */
function idleRaters(
  ratings: RawRating[],
  mapping: TableMapping,
  { raters = [] }: ImportOptions,
): string[] {
  if (mapping.raterColumn === undefined || raters.length === 0) return [];
  const present = new Set([...new Set(ratings.map(({ rater }) => rater))].map(foldName));
  const columns = mapping.raters.map(foldName);
  const idle = raters.filter(
    (name) => present.has(foldName(name)) && !columns.includes(foldName(name)),
  );
  if (idle.length === 0) return [];
  return [
    `--raters ${listOf(idle)} has no effect: it names columns, and this table has a row for each rating. Every rater in it was read.`,
  ];
}

/** In a long table, a judge's own column repeats on each rater's row, or is filled in on only one. */
function withoutRepeats(ratings: RawRating[]): RawRating[] {
  const slots = Map.groupBy(ratings, (rating) =>
    [itemKey(rating), rating.rater, rating.kind, rating.question, rating.details.step].join('\0'),
  );
  return [...slots.values()].flatMap((slot) => {
    const given = new Map(slot.map((rating) => [rating.label.trim(), rating]));
    if (given.size > 1) given.delete('');
    return [...given.values()];
  });
}

/** Such as `score`, `safety_score`, `prob` and `p_unsafe`. */
const SCORE_NAME =
  /^(?:(?:\w+_)?(?:score|logit|logprob|prob|probability)|(?:p|prob|probability)_\w+)$/;

function labelColumnsOf(
  { header, rows }: Table,
  mapping: TableMapping,
  isJudged: (row: Row) => boolean,
): LabelColumn[] {
  const isFree = (index: number) =>
    index !== -1 && !keyColumns(mapping).includes(header[index] ?? '');
  const locate = (names: readonly Detail[], prefix = '') =>
    names
      .map((name): [Detail, number] => [name, columnOf(header, prefix + name)])
      .filter(([name, index]) => name !== 'score' && isFree(index));
  const scoresAfter = (prefix: string): [Detail, number][] => {
    const names = header.map((name) => foldName(name).replaceAll('.', '_'));
    const longerRaters = namedRaters(mapping)
      .map((rater) => `${foldName(rater).replaceAll('.', '_')}_`)
      .filter((other) => prefix !== '' && other.length > prefix.length);
    const found = names.flatMap((name, index) => {
      const rest = name.startsWith(prefix) ? name.slice(prefix.length) : '';
      const isOwn = isFree(index) && !longerRaters.some((other) => name.startsWith(other));
      return isOwn && rest !== 'probability' && SCORE_NAME.test(rest) ? index : [];
    });
    // In a long table, a score that people's rows have too describes the item.
    const isFilled = ({ cells }: Row, index: number) => !isMissing(cells[index] ?? '');
    const own = found.filter(
      (index) => prefix !== '' || !rows.some((row) => isFilled(row, index) && !isJudged(row)),
    );
    const index = own.length === 1 ? own[0] : own.find((at) => names[at] === `${prefix}score`);
    return index === undefined ? [] : [['score', index]];
  };
  const long = mapping.labelColumns.map((name, _, all) => ({
    index: header.indexOf(name),
    question: all.length > 1 ? name : undefined,
    suffix: all.length > 1 ? `, column ${name}` : '',
    details: [...locate([...ROW_DETAILS, ...JUDGE_DETAILS, ...LONG_DETAILS]), ...scoresAfter('')],
  }));
  const wide = namedRaters(mapping).map((name): LabelColumn => {
    const isJudge = mapping.judges.includes(name);
    // With one judge there is no doubt whose a plain `probability` column is.
    const prefixes = [...(mapping.judges.length === 1 ? [''] : []), `${name}_`, `${name}.`];
    const own = isJudge
      ? [
          ...prefixes.flatMap((prefix) => locate(JUDGE_DETAILS, prefix)),
          ...scoresAfter(`${foldName(name).replaceAll('.', '_')}_`),
        ]
      : locate(['probability'], `${name}_`);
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

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
