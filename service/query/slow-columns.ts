import { deserialize, serialize } from 'node:v8';
import { memoize } from '../../core/util/memoize.ts';
import { readRevisions } from '../../db/changes/revisions.ts';
import { parseStored } from '../../db/integrity/stored-json.ts';
import { type ItemPart, readItemParts } from '../../db/library/library.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyTask } from '../runtime/task.ts';
import { type Catalog, catalogOf } from './catalog.ts';
import { type ColumnData, ItemColumn } from './column.ts';
import { codesOf, NONE } from './field.ts';
import { comparable, rankTexts, sortPositions } from './order.ts';

function read<Value>(db: Connection, part: ItemPart, parse: (text: string | null) => Value) {
  const { keys, texts } = readItemParts(db, [part]);
  return [keys, (texts[0] ?? []).map((text) => parse(text))] as const;
}

/** Only the ranks are kept, since the requests of a million trajectories would fill 200 MB. */
function textRanks(db: Connection, part: ItemPart) {
  const [keys, texts] = read(db, part, (text) => comparable(text ?? ''));
  return ItemColumn.ofEach(null, keys, rankTexts(texts));
}

const parseTools = (text: string | null): readonly string[] =>
  text ? parseStored('items.tools', text) : NONE;
const parseSteps = (text: string | null) => (text === null ? null : Number(text));

interface SlowValues {
  tools: readonly string[];
  steps: number | null;
  task: number | null;
  request: number | null;
}

type SlowName = keyof SlowValues;

/** Columns that a sort or a count may need, and that take a large study seconds to read. */
const READERS: { [Name in SlowName]: (db: Connection) => ItemColumn<SlowValues[Name]> } = {
  tools: (db) => ItemColumn.of<readonly string[]>(NONE, ...read(db, 'tools', memoize(parseTools))),
  steps: (db) => ItemColumn.of(null, ...read(db, 'steps', parseSteps)),
  task: (db) => textRanks(db, 'task'),
  request: (db) => textRanks(db, 'request'),
};

export function slowColumn<Name extends SlowName>(
  catalog: Catalog,
  name: Name,
  load = () => READERS[name](catalog.db),
): ItemColumn<SlowValues[Name]> {
  return catalog.remember(['slow column', name], [], load);
}

interface ReadAhead {
  revision: string;
  /** Bytes, which the service's thread can pass on without parsing them. */
  columns: Uint8Array;
}

/** Runs on another thread than the Library's, so that no click waits for it. */
export function readSlowColumns(_: null, { db }: StudyTask): ReadAhead {
  const revision = readRevisions(db).items;
  const columns = Object.entries(READERS).map(([name, load]) => [name, load(db).toData()]);
  return { revision, columns: serialize(Object.fromEntries(columns)) };
}

/** Hands them to the Library's thread, unless the items have changed meanwhile. */
export function keepSlowColumns({ revision, columns }: ReadAhead, task: StudyTask): null {
  const catalog = catalogOf(task);
  if (catalog.revisions.items !== revision) return null;
  const data: { [Name in SlowName]: ColumnData<SlowValues[Name]> } = deserialize(columns);
  const keep = <Name extends SlowName>(name: Name) =>
    slowColumn(catalog, name, () => ItemColumn.fromData(data[name]));
  codesOf(keep('tools'));
  for (const name of ['steps', 'task', 'request'] as const) sortPositions(keep(name));
  return null;
}
