/** What a bundle would say of a study besides its figures, for the lead to see first. */

import { type BundleContents, type Examples, MOST_DISTINCT } from '../../core/contract/publish.ts';
import { isGroupingField } from '../../core/import/logs/grouping-fields.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { listNames } from '../../core/util/plural.ts';
import { parseStored } from '../integrity/stored-json.ts';
import { lastKey, RUN_OF_ITEM } from '../items/items.ts';
import type { Connection } from '../sqlite/connection.ts';
import { publicRubricName } from './publication.ts';

/** Bounds the memory that the rows take. */
const ITEMS_IN_A_STEP = 500;
const EXAMPLE_LENGTH = 80;

class Values {
  items = 0;
  private readonly seen = new Set<string>();
  private longest = '';

  add(values: string[]): void {
    this.items += 1;
    for (const value of values) {
      if (this.seen.size < MOST_DISTINCT) this.seen.add(value);
      if (value.length > this.longest.length) this.longest = value;
    }
  }

  /** The longest is among them, as the likeliest to be more than a category. */
  get summary(): Examples {
    const shown = new Set([...[...this.seen].slice(0, 2), this.longest, ...this.seen]);
    const examples = [...shown].filter(Boolean).slice(0, 3).map(shortened);
    return { examples, distinct: this.seen.size };
  }
}

function shortened(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > EXAMPLE_LENGTH ? `${line.slice(0, EXAMPLE_LENGTH).toWellFormed()}…` : line;
}

function valuesIn(all: Map<string, Values>, name: string): Values {
  const values = all.get(name) ?? new Values();
  all.set(name, values);
  return values;
}

function otherNames(db: Connection): Record<string, string[]> {
  const column = (sql: string) => db.tuples<[string]>(sql).flat();
  return {
    Judges: column('SELECT judge FROM verdict_counts UNION SELECT judge FROM judge_versions'),
    'Rubrics, in full': column(`SELECT definition ->> 'name' FROM rubrics`).map(publicRubricName),
    'The study': column('SELECT name FROM study'),
  };
}

type ItemRow = [
  format: string | null,
  isLoose: number,
  fields: string,
  run: string | null,
  suite: string,
  id: string,
  task: string | null,
  trial: string,
];

/** `chosen` is the lead's list, if they gave one. */
export function listContents(db: Connection, chosen?: string[]): BundleContents {
  const [fields, names] = [new Map<string, Values>(), new Map<string, Values>()];
  // One item whose log could have put anything under a name keeps that field out by default.
  const unknown = new Set<string>();
  for (let first = 0, last = lastKey(db); first <= last; first += ITEMS_IN_A_STEP) {
    const rows = db.tuples<ItemRow>(
      `SELECT format, step_count IS NULL, json_patch(revealing, metadata), ${RUN_OF_ITEM}, suite,
              id, task, trial
       FROM items LEFT JOIN transcripts ON item = key WHERE key >= ? AND key < ?`,
      ...[first, first + ITEMS_IN_A_STEP],
    );
    for (const [format, isLoose, text, run, suite, id, task, trial] of rows) {
      const named = {
        Runs: run,
        'Task sets': suite,
        Tasks: task,
        'Items of tables': isLoose ? id : null,
        Trials: trial,
      };
      for (const [what, name] of Object.entries(named)) if (name) valuesIn(names, what).add([name]);
      for (const [name, value] of Object.entries(parseStored('items.metadata', text))) {
        // That is where an item with no transcript keeps its run.
        if (isLoose && name === 'run') continue;
        valuesIn(fields, name).add([value].flat().map(String));
        if (!isGroupingField(format, name)) unknown.add(name);
      }
    }
  }
  for (const [what, own] of Object.entries(otherNames(db))) {
    for (const name of own) valuesIn(names, what).add([name]);
  }

  const missing = chosen?.filter((name) => !fields.has(name)) ?? [];
  if (missing.length > 0) {
    const known =
      fields.size > 0 ? `It has ${listNames([...fields.keys()].sort())}.` : 'It has none.';
    throw new ConcordError(
      'invalid-request',
      `The study has no field called "${missing[0]}". ${known}`,
    );
  }
  return {
    fields: [...fields]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { items, summary }]) => {
        return {
          name,
          items,
          ...summary,
          isIncluded: chosen?.includes(name) ?? !unknown.has(name),
        };
      }),
    names: [...names].map(([what, { summary }]) => ({ what, ...summary })),
  };
}
