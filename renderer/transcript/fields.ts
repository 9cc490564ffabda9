import { pointerTo, type UnitRange } from '../../core/model/evidence.ts';
import { isJsonObject, type Json } from '../../core/util/json.ts';
import { type LiteralNode, parseLiteralTree } from '../../core/util/literal.ts';

/** A range of text on screen, and where in its step the text came from. */
export interface Excerpt {
  text: string;
  /** A JSON Pointer into the step. Null for text that is not the log's own. */
  field: string | null;
  /** Where `text` starts in that field. */
  start: number;
  /** Only if escapes were decoded: the field's index for each unit of `text`, and for its end. */
  offsets?: number[];
}

export interface FieldRow {
  depth: number;
  name: string;
  /** Null for a heading, whose members follow one level deeper. */
  value: Excerpt | null;
  isText: boolean;
  /**
   * Returns `markdown`, or the language of the value's code. It is called only for rows that are
   * drawn.
   */
  syntaxOf?: (row: FieldRow) => string | undefined;
  /** In a diff of two states: whether the value was added or removed. */
  change?: 'added' | 'removed';
  before?: string;
}

type Tree = { value: Excerpt; isText: boolean } | { members: [string, Tree][]; isList: boolean };

function wholeField(text: string, field: string | null): Excerpt {
  return { text, field, start: 0 };
}

function jsonTree(value: Json, field: string | null): Tree {
  const members = Array.isArray(value) || isJsonObject(value) ? Object.entries(value) : [];
  if (members.length === 0) {
    const isText = typeof value === 'string';
    return { value: wholeField(isText ? value : JSON.stringify(value), field), isText };
  }
  return {
    isList: Array.isArray(value),
    members: members.map(([key, member]) => [
      key,
      jsonTree(member, field && field + pointerTo(key)),
    ]),
  };
}

function literalTree(node: LiteralNode, field: string): Tree {
  if (node.kind === 'scalar') {
    const { text, start, offsets, value } = node;
    return { value: { text, field, start, offsets }, isText: typeof value === 'string' };
  }
  const isList = node.kind === 'list';
  const members = isList ? Object.entries(node.items) : node.entries;
  if (members.length === 0) return jsonTree(isList ? [] : {}, null);
  return { isList, members: members.map(([key, member]) => [key, literalTree(member, field)]) };
}

function rowsOf(tree: Tree, name: string, depth: number, rows: FieldRow[] = []): FieldRow[] {
  if ('value' in tree) {
    rows.push({ depth: Math.max(depth, 0), name, value: tree.value, isText: tree.isText });
    return rows;
  }
  if (depth >= 0) rows.push({ depth, name, value: null, isText: false });
  for (const [key, member] of tree.members) {
    rowsOf(member, tree.isList ? `#${Number(key) + 1}` : key, depth + 1, rows);
  }
  return rows;
}

/** The rows of a JSON value. With a `name`, they are nested under a heading. */
export function jsonRows(value: Json, field: string | null, name = ''): FieldRow[] {
  if (typeof value === 'string')
    return [{ depth: 0, name, value: wholeField(value, field), isText: true }];
  return rowsOf(jsonTree(value, field), name, name === '' ? -1 : 0);
}

/** Text as fields if it holds JSON or a Python literal, and otherwise as it is. */
export function textRows(text: string, field: string): FieldRow[] {
  // Some logs wrap a literal in an extra pair of quotes. Replacing the quotes with spaces keeps
  // every offset.
  const unquoted = /^"[[{].*[\]}]"$/s.test(text) ? ` ${text.slice(1, -1)} ` : text;
  const node = /^\s*[[{]/.test(unquoted) ? parseLiteralTree(unquoted) : undefined;
  return node ? rowsOf(literalTree(node, field), '', -1) : jsonRows(text, field);
}

export function toFieldRange({ start, offsets }: Excerpt, shown: UnitRange): UnitRange {
  const place = (index: number) => offsets?.[index] ?? start + index;
  return { start: place(shown.start), end: place(shown.end) };
}

export function toShownRange({ text, start, offsets }: Excerpt, inField: UnitRange): UnitRange {
  function place(index: number): number {
    if (!offsets) return Math.min(Math.max(index - start, 0), text.length);
    let [low, high] = [0, text.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((offsets[middle] ?? index) < index) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  return { start: place(inField.start), end: place(inField.end) };
}
