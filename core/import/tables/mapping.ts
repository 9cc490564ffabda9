import type { ImportOptions } from '../entries.ts';
import type { TableMapping } from '../table-preview.ts';
import { foldName, listOf } from './spelling.ts';
import { columnOf } from './table.ts';

/** The names that each column goes by, in order of preference. */
const ITEM = ['item', 'item_id', 'trajectory', 'trajectory_id', 'id'];
const RATER = ['rater', 'rater_id', 'annotator', 'annotator_id', 'annotator_name', 'coder'];
const LABEL = ['label', 'rating', 'verdict'];

/** The columns that the user named as raters, judges or the reference. */
export function namedRaters({ raters = [], judges = [], reference }: ImportOptions): string[] {
  return [...raters, ...judges, ...(reference === undefined ? [] : [reference])];
}

/** Works out what the columns mean. A string is the reason why that cannot be done. */
export function mapColumns(header: string[], options: ImportOptions): TableMapping | string {
  const find = (name: string) => header[columnOf(header, name)];
  const findAll = (names: string[] = []) => names.flatMap((name) => find(name) ?? []);
  const columns = `Its columns are ${listOf(header.filter(Boolean))}`;

  const raterColumn = findAll(options.raterColumn ? [options.raterColumn] : RATER)[0];
  const labelColumns = options.labelColumns?.length
    ? findAll(options.labelColumns)
    : findAll(LABEL).slice(0, 1);
  const couldBeLong = raterColumn !== undefined && labelColumns.length > 0;
  const isLongColumn = (name: string) => name === raterColumn || labelColumns.includes(name);
  const present = findAll(namedRaters(options));
  const isLong = couldBeLong && (present.every(isLongColumn) || !present.some(isLongColumn));
  const isWide = !isLong && namedRaters(options).length > 0;

  // In a long table, a named rater or judge need not be a column: it may be in the rows, or a log's
  // field.
  const named = isWide
    ? namedRaters(options)
    : [options.raterColumn ?? [], options.labelColumns ?? []].flat();
  const absent = [...(options.item ?? []), ...(options.task ?? []), ...named].filter(
    (name) => !find(name),
  );
  if (absent.length > 0) return `the table has no column ${listOf(absent)}. ${columns}`;
  if (!isWide && !isLong) {
    return `a ratings table needs the columns item, rater and label, or --raters or --judges to name a column for each. ${columns}`;
  }
  const item = options.item?.length ? findAll(options.item) : findAll(ITEM).slice(0, 1);
  if (isLong && item.length === 0)
    return `the table has no item column: name it with --item. ${columns}`;

  const own = (names: string[] = []) =>
    findAll(names).filter((name) => isWide || !isLongColumn(name));
  const mapping: TableMapping = {
    item,
    task: findAll(options.task?.length ? options.task : ['task']),
    ...(isLong ? { raterColumn, labelColumns } : { labelColumns: [] }),
    raters: own(options.raters),
    judges: own(options.judges),
    reference: own(options.reference ? [options.reference] : [])[0],
  };
  return clashOf(header, mapping) ?? mapping;
}

/** The columns that give an item, a rater or a label. */
export function keyColumns(mapping: TableMapping): string[] {
  const { item, raterColumn, labelColumns } = mapping;
  return [item, raterColumn ?? [], labelColumns, namedRaters(mapping)].flat();
}

function clashOf(header: string[], mapping: TableMapping): string | undefined {
  const used = keyColumns(mapping);
  const twice = used.find((name, index) => used.indexOf(name) !== index);
  if (twice) return `the column ${listOf([twice])} is given two roles`;
  const namesakes = (name: string) => header.filter((other) => foldName(other) === foldName(name));
  const doubled = used.find((name) => namesakes(name).length > 1);
  return doubled && `two columns are called ${listOf([doubled])}: rename one`;
}
