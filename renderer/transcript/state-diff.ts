import { diffArrays, diffLines } from 'diff';
import { pointerTo } from '../../core/model/evidence.ts';
import { canonicalJson, isJsonObject, type Json } from '../../core/util/json.ts';
import { type FieldRow, jsonRows } from './fields.ts';

/** Past this many edits, a diff is slow to find and unreadable. */
const LIMITS = { maxEditLength: 200 };
const SHORT = 60;

interface Place {
  name: string;
  field: string;
}

function within({ name, field }: Place, key: string | number): Place {
  const part = typeof key === 'number' ? `#${key + 1}` : key;
  const joint = typeof key === 'number' ? ' ' : '.';
  return { name: name === '' ? part : name + joint + part, field: field + pointerTo(key) };
}

/** A removed value is not in this step, so it has no field and cannot be evidence here. */
function whole(value: Json, change: FieldRow['change'], { name, field }: Place): FieldRow[] {
  const rows = jsonRows(value, change === 'added' ? field : null, name);
  return rows.map((row) => ({ ...row, change }));
}

function listChanges(before: Json[], after: Json[], place: Place): FieldRow[] {
  const edits = diffArrays(before.map(canonicalJson), after.map(canonicalJson), LIMITS);
  const rows: FieldRow[][] = [];
  let [from, to, removed, added] = [0, 0, 0, 0];
  // Members that were removed and added at one position are treated as the same members, changed.
  function pairOff(): void {
    for (let n = 0; n < Math.max(removed, added); n++) {
      const [old, now] = [before[from + n], after[to + n]];
      const at = within(place, n < added ? to + n : from + n);
      rows.push(changes(n < removed ? old : undefined, n < added ? now : undefined, at));
    }
    [from, to, removed, added] = [from + removed, to + added, 0, 0];
  }
  if (!edits) [removed, added] = [before.length, after.length];
  for (const edit of edits ?? []) {
    if (edit.removed) removed += edit.count;
    else if (edit.added) added += edit.count;
    else {
      pairOff();
      [from, to] = [from + edit.count, to + edit.count];
    }
  }
  pairOff();
  return rows.flat();
}

function lineChanges(before: string, after: string, place: Place): FieldRow[] | undefined {
  let start = 0;
  return diffLines(before, after, LIMITS)
    ?.flatMap(({ value: text, added, removed }): FieldRow[] => {
      const value = { text, field: removed ? null : place.field, start };
      if (!removed) start += text.length;
      if (!added && !removed) return [];
      return [{ depth: 0, name: '', value, isText: true, change: added ? 'added' : 'removed' }];
    })
    .map((row, index) => (index === 0 ? { ...row, name: place.name } : row));
}

function shortText(value: Json): string | undefined {
  if (typeof value === 'object' && value !== null) return undefined;
  const text = String(value);
  return text.length <= SHORT && !text.includes('\n') ? text : undefined;
}

function changes(before: Json | undefined, after: Json | undefined, place: Place): FieldRow[] {
  if (before === after) return [];
  if (before === undefined) return whole(after ?? null, 'added', place);
  if (after === undefined) return whole(before, 'removed', place);
  if (Array.isArray(before) && Array.isArray(after)) return listChanges(before, after, place);
  if (isJsonObject(before) && isJsonObject(after)) {
    const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    return [...new Set([...now.keys(), ...old.keys()])].flatMap((key) =>
      changes(old.get(key), now.get(key), within(place, key)),
    );
  }
  const [oldText, newText] = [shortText(before), shortText(after)];
  if (oldText !== undefined && newText !== undefined) {
    // Quotes tell "1" from 1.
    const shown = oldText === newText || oldText === '' ? JSON.stringify(before) : oldText;
    return jsonRows(after, place.field, place.name).map((row) => ({ ...row, before: shown }));
  }
  const areTexts = typeof before === 'string' && typeof after === 'string';
  const lines = areTexts ? lineChanges(before, after, place) : undefined;
  return lines ?? [...whole(before, 'removed', place), ...whole(after, 'added', place)];
}

/** How a step's state differs from the one before it. Empty if they are the same. */
export function stateChanges(before: Json, after: Json): FieldRow[] {
  return changes(before, after, { name: '', field: '/state' });
}
