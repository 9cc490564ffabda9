import { memoize } from '../../core/util/memoize.ts';
import { type ItemPart, readItemParts } from '../../db/library/library.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { Gradual, type Steps } from '../runtime/gradual.ts';
import { ItemColumn } from './column.ts';
import { codesOf, NONE, type Values } from './field.ts';
import { comparable, type Ranks, rankTexts, sortPositions } from './order.ts';

/** Every item's key, and for each of these parts, its values in the same order. */
function* read<Value>(db: Connection, parts: ItemPart[], parse: (text: string | null) => Value) {
  const keys: number[] = [];
  const lists = parts.map((): Value[] => []);
  for (const batch of readItemParts(db, parts)) {
    keys.push(...batch.keys);
    for (const [at, texts] of batch.texts.entries()) lists[at]?.push(...texts.map(parse));
    yield;
  }
  return { keys, lists };
}

/** Each of these parts of every item, as text. */
export function* textColumns(
  db: Connection,
  parts: ItemPart[],
): Steps<ItemColumn<string | null>[]> {
  const { keys, lists } = yield* read(db, parts, (text) => text);
  const columns: ItemColumn<string | null>[] = [];
  for (const texts of lists) {
    columns.push(ItemColumn.of(null, keys, texts));
    yield;
  }
  return columns;
}

function* tools(db: Connection): Steps<Values> {
  const parse = memoize((text: string | null): readonly string[] =>
    text ? JSON.parse(text) : NONE,
  );
  const { keys, lists } = yield* read(db, ['tools'], parse);
  const column = ItemColumn.of<readonly string[]>(NONE, keys, lists[0]);
  yield;
  codesOf(column);
  return column;
}

function* stepRanks(db: Connection): Steps<Ranks> {
  const { keys, lists } = yield* read(db, ['steps'], (text) =>
    text === null ? null : Number(text),
  );
  return ItemColumn.of(null, keys, lists[0]);
}

/** Only the ranks are kept, since the requests of a million trajectories would fill 200 MB. */
function* textRanks(db: Connection, part: ItemPart): Steps<Ranks> {
  const { keys, lists } = yield* read(db, [part], (text) => comparable(text ?? ''));
  const ranks = ItemColumn.ofEach(null, keys, yield* rankTexts(lists[0] ?? []));
  yield;
  sortPositions(ranks);
  return ranks;
}

/** What a click in the Library may need, and a large study takes too long to read on the spot. */
export function slowColumnsOf(db: Connection) {
  return {
    tools: new Gradual(() => tools(db)),
    steps: new Gradual(() => stepRanks(db)),
    task: new Gradual(() => textRanks(db, 'task')),
    request: new Gradual(() => textRanks(db, 'request')),
  };
}
