import type { SplitPart } from '../../core/judges/split.ts';
import type { CountedRole } from '../../core/model/label.ts';
import type { SettledAnswer } from '../../core/model/verdict.ts';
import {
  differIn,
  EDITS,
  type RevisionName,
  type Revisions,
  readRevisions,
} from '../../db/changes/revisions.ts';
import { readSplit } from '../../db/judges/split.ts';
import { type JudgeVersion, listSettledAnswers } from '../../db/judges/verdicts.ts';
import {
  type ItemPart,
  type ListedItem,
  lastEventKey,
  listKeysInOrder,
  listLabelStateGroups,
  listRatersSince,
  readListedItems,
  type SharedLabelState,
} from '../../db/library/library.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { Gradual } from '../runtime/gradual.ts';
import { takePromptTurns } from '../runtime/pace.ts';
import { ItemColumn } from './column.ts';
import { slowColumnsOf, textColumns } from './slow-columns.ts';

const RESULTS_KEPT = 16;
/** The Library's first screen needs all of these, so they are read together. */
const FIRST_PARTS: ItemPart[] = ['run', 'metadata', 'revealing'];

/**
 * What the Library keeps in memory of one open study, so that filtering, counting and sorting
 * read nothing from the file. Each piece is worked out when first needed.
 */
export class Catalog {
  readonly db: Connection;
  revisions: Revisions;
  private lastEvent: number;
  private readonly kept = new Map<string, { subjects: readonly RevisionName[]; value: unknown }>();
  /** The names of the results of queries, least recently used first. */
  private readonly results = new Set<string>();

  constructor(db: Connection) {
    this.db = db;
    this.revisions = readRevisions(db);
    this.lastEvent = lastEventKey(db);
  }

  /** Forgets whatever has changed in the file. A new label leaves other raters' columns be. */
  refresh(): void {
    const [before, now] = [this.revisions, readRevisions(this.db)];
    this.revisions = now;
    for (const [name, { subjects }] of this.kept) {
      if (differIn(subjects, before, now)) this.kept.delete(name);
    }
    const since = this.lastEvent;
    this.lastEvent = lastEventKey(this.db);
    for (const { rater, role } of listRatersSince(this.db, since)) {
      this.forget(['labelStates', rater, role]);
    }
  }

  /** The result of `work`, kept until the items or one of these other subjects change. */
  remember<Value>(name: unknown[], subjects: readonly RevisionName[], work: () => Value): Value {
    const key = JSON.stringify(name);
    const entry = this.kept.get(key) ?? { subjects: ['items', ...subjects], value: work() };
    this.kept.set(key, entry);
    return entry.value as Value;
  }

  /** The same for the results of queries, of which there is no end: only the latest few stay. */
  rememberResult<Value>(
    name: unknown[],
    subjects: readonly RevisionName[],
    work: () => Value,
  ): Value {
    const key = JSON.stringify(name);
    this.results.delete(key);
    for (const old of [...this.results.add(key)].slice(0, -RESULTS_KEPT)) {
      this.results.delete(old);
      this.kept.delete(old);
    }
    return this.remember(name, subjects, work);
  }

  forget(name: unknown[]): void {
    this.kept.delete(JSON.stringify(name));
  }

  /** Every item's, in the default order. */
  get keys(): Int32Array {
    return this.remember(['keys'], [], () => Int32Array.from(listKeysInOrder(this.db)));
  }

  get items(): ListedItem[] {
    return this.remember(['items'], [], () => readListedItems(this.db, [...this.keys]));
  }

  /** One part of every item, as text. */
  part(name: ItemPart): ItemColumn<string | null> {
    const parts = FIRST_PARTS.includes(name) ? FIRST_PARTS : [name];
    return this.parts(parts).result[parts.indexOf(name)] ?? ItemColumn.of(null);
  }

  /** Reads what the Library's first screen needs, and lets other calls through meanwhile. */
  warmUp(): Promise<void> {
    return takePromptTurns(this.parts(FIRST_PARTS).rest());
  }

  get slowColumns(): ReturnType<typeof slowColumnsOf> {
    return this.remember(['slow columns'], [], () => slowColumnsOf(this.db));
  }

  /** Null if the study is not split. */
  get split(): ItemColumn<SplitPart | null> | null {
    const partOf = readSplit(this.db);
    if (!partOf) return null;
    const tasks = this.part('splitTask');
    return tasks.derive('split', () => tasks.map((task) => (task ? partOf(task) : null)).merged());
  }

  labelStatesOf(rater: string, role: CountedRole): ItemColumn<SharedLabelState | null> {
    return this.remember(['labelStates', rater, role], EDITS, () =>
      ItemColumn.ofGroups<SharedLabelState | null>(
        null,
        listLabelStateGroups(this.db, rater, role),
      ),
    );
  }

  answersOf(judge: JudgeVersion): ItemColumn<SettledAnswer[]> {
    const name = ['answers', judge.judge, judge.version];
    const read = () =>
      this.remember(name, EDITS, () => ({
        verdicts: judge.verdicts,
        answers: ItemColumn.ofPairs<SettledAnswer[]>([], listSettledAnswers(this.db, judge)),
      }));
    if (read().verdicts !== judge.verdicts) this.forget(name);
    return read().answers;
  }

  private parts(parts: ItemPart[]) {
    return this.remember(
      ['parts', parts],
      [],
      () => new Gradual(() => textColumns(this.db, parts)),
    );
  }
}

const catalogs = new WeakMap<Connection, Catalog>();

/** The study's catalog, as of now. */
export function catalogOf(db: Connection): Catalog {
  const catalog = catalogs.get(db) ?? new Catalog(db);
  catalogs.set(db, catalog);
  catalog.refresh();
  return catalog;
}
