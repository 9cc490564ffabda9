import { LRUCache } from 'lru-cache';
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
  listKeysInOrder,
  listLabelStateGroups,
  listRatersSince,
  readItemParts,
  type SharedLabelState,
} from '../../db/library/library.ts';
import { lastEventKey } from '../../db/packets/work.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyTask } from '../runtime/task.ts';
import { ItemColumn } from './column.ts';

/** The Library's first screen needs all of these, so they are read in one pass. */
const FIRST_PARTS: ItemPart[] = ['run', 'metadata', 'revealing'];

const newResultCache = () => new LRUCache<string, Int32Array>({ max: 16 });

/**
 * What a worker keeps in memory of one study, so that filtering, counting and sorting read nothing
 * from the file. Each piece is worked out when first needed.
 */
export class Catalog {
  /** The running task's connection. Nothing that is remembered may hold on to it. */
  db: Connection;
  revisions: Revisions;
  private lastEvent: number;
  private readonly kept = new Map<string, { topics: readonly RevisionName[]; value: unknown }>();
  private readonly pins = newResultCache();

  constructor(db: Connection) {
    this.db = db;
    this.revisions = readRevisions(db);
    this.lastEvent = lastEventKey(db);
  }

  /** Forgets whatever has changed in the file. A new label outdates only its rater's column. */
  refresh(db: Connection): void {
    // A cancelled task stops at any query, so all of them come before the first change.
    const [revisions, lastEvent] = [readRevisions(db), lastEventKey(db)];
    const raters = listRatersSince(db, this.lastEvent);
    for (const [name, { topics }] of this.kept) {
      if (differIn(topics, this.revisions, revisions)) this.kept.delete(name);
    }
    for (const { rater, role } of raters) this.forget(['labelStates', rater, role]);
    // The key of a removed item can be given to another.
    if (this.revisions.removals !== revisions.removals) this.pins.clear();
    [this.db, this.revisions, this.lastEvent] = [db, revisions, lastEvent];
  }

  /** The result of `work`, kept until the items or one of these other topics change. */
  remember<Value>(name: unknown[], topics: readonly RevisionName[], work: () => Value): Value {
    const key = JSON.stringify(name);
    const entry = this.kept.get(key) ?? { topics: ['items', ...topics], value: work() };
    this.kept.set(key, entry);
    return entry.value as Value;
  }

  /** The same for the results of queries and searches, of which only the latest few stay. */
  rememberResult(name: string, topics: readonly RevisionName[], work: () => Int32Array) {
    const results = this.remember(['results', topics], topics, newResultCache);
    const keys = results.get(name) ?? work();
    results.set(name, keys);
    return keys;
  }

  /** Keeps a result even when the study changes. An empty one is not kept, so that new rows show. */
  pin(name: string, work: () => Int32Array): Int32Array {
    const keys = this.pins.get(name) ?? work();
    if (keys.length > 0) this.pins.set(name, keys);
    return keys;
  }

  /** Every item's key, in the default order. */
  get keys(): Int32Array {
    return this.remember(['keys'], [], () => Int32Array.from(listKeysInOrder(this.db)));
  }

  /** One part of every item, as text. */
  part(name: ItemPart): ItemColumn<string | null> {
    const parts = FIRST_PARTS.includes(name) ? FIRST_PARTS : [name];
    const columns = this.remember(['parts', parts], [], () => {
      const { keys, texts } = readItemParts(this.db, parts);
      return texts.map((each) => ItemColumn.of(null, keys, each));
    });
    return columns[parts.indexOf(name)] ?? ItemColumn.of(null);
  }

  /** Null if the study is not split. */
  get split(): ItemColumn<SplitPart | null> | null {
    return this.remember(['split'], ['judges'], () => {
      const partOf = readSplit(this.db);
      if (!partOf) return null;
      const tasks = this.part('splitTask');
      return tasks.map((task) => (task ? partOf(task) : null)).merged();
    });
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

  private forget(name: unknown[]): void {
    this.kept.delete(JSON.stringify(name));
  }
}

const catalogs = new LRUCache<string, Catalog>({ max: 3 });

/** This thread's catalog of the task's study, as of the task's snapshot. */
export function catalogOf({ db, openingId }: Pick<StudyTask, 'db' | 'openingId'>): Catalog {
  const catalog = catalogs.get(openingId) ?? new Catalog(db);
  catalogs.set(openingId, catalog);
  catalog.refresh(db);
  return catalog;
}
