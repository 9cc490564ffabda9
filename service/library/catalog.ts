import type { Connection } from '../../db/connection.ts';
import {
  type ListedItem,
  loadListedItems,
  type Revisions,
  readRevisions,
} from '../../db/library.ts';
import { Indexer } from './search.ts';

const RESULTS_KEPT = 16;

/**
 * What the Library keeps in memory of one open study, so that filtering, counting and sorting
 * read nothing from the file. Each piece is worked out when first needed.
 */
export class Catalog {
  readonly db: Connection;
  readonly indexer: Indexer;
  revisions: Revisions;
  private readonly kept = new Map<string, { subjects: (keyof Revisions)[]; value: unknown }>();
  /** The names of the results of queries, least recently used first. */
  private readonly results = new Set<string>();

  constructor(db: Connection) {
    this.db = db;
    this.indexer = new Indexer(db);
    this.revisions = readRevisions(db);
  }

  /** Forgets whatever has changed in the file. */
  refresh(): void {
    const [before, now] = [this.revisions, readRevisions(this.db)];
    this.revisions = now;
    for (const [name, { subjects }] of this.kept) {
      if (subjects.some((subject) => before[subject] !== now[subject])) this.kept.delete(name);
    }
    this.indexer.wake();
  }

  /** The result of `work`, kept until the items or one of these other subjects change. */
  remember<Value>(name: unknown[], subjects: (keyof Revisions)[], work: () => Value): Value {
    const key = JSON.stringify(name);
    const entry = this.kept.get(key) ?? { subjects: ['items', ...subjects], value: work() };
    this.kept.set(key, entry);
    return entry.value as Value;
  }

  /** The same for the results of queries, of which there is no end: only the latest few stay. */
  rememberResult<Value>(name: unknown[], subjects: (keyof Revisions)[], work: () => Value): Value {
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

  get items(): ListedItem[] {
    return this.remember(['items'], [], () => loadListedItems(this.db));
  }
}
