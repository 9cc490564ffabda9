import type { Connection } from '../sqlite/connection.ts';

/**
 * For a pass that is held up by reading: each block's transcripts together, so that it is
 * decompressed once. The blocks come in the order of their checksums, which is as good as random,
 * so a pass that stops early has favoured no run or task.
 */
export function inReadingOrder<Item extends { key: number }>(
  db: Connection,
  items: Item[],
): Item[] {
  const places = new Map(
    db.tuples<[number, number]>(
      'SELECT item, checksum FROM transcripts JOIN text_blocks ON key = block',
    ),
  );
  return items.toSorted((a, b) => (places.get(a.key) ?? 0) - (places.get(b.key) ?? 0));
}
