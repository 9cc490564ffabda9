import { RATING_TOPICS } from '../../core/changes/topics.ts';
import type { Exposure } from '../../core/model/label.ts';
import { isRevealing } from '../../core/query/fields.ts';
import type { Query, QuerySort } from '../../core/query/query.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { collectExposures, type Unrecorded } from '../../db/labels/exposures.ts';
import { listKeysOfIds, listKeysOfTask } from '../../db/library/library.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import { Viewer } from '../access/viewer.ts';
import type { StudyTask } from '../runtime/task.ts';
import { type Catalog, catalogOf } from './catalog.ts';
import { ItemColumn } from './column.ts';
import { type QueryField, valueName, withAnyOf } from './field.ts';
import { listFields } from './fields.ts';
import { ranksByName, sortedBy } from './order.ts';
import { findItems } from './search.ts';

/** The items that another task found for one part of a query. */
export interface Found {
  /** Differs whenever the keys may. */
  name: string;
  keys: Int32Array;
  reveals: Exposure[];
}

export interface PreparedQuery extends Query {
  /** Without this, the resolver does the search itself. */
  searched?: Found;
  inCell?: Found;
}

export interface QueryRequest {
  query: PreparedQuery;
  sort?: QuerySort | null;
  /** Null where no trajectory is shown to anyone, as for a report. Then nothing is withheld. */
  rater: string | null;
  reveal?: boolean;
  /** Requests with the same pin, query and order get the same items. */
  pin?: string;
}

/** One thing that a query asks of an item. */
export interface Criterion extends Pick<QueryField, 'id' | 'name' | 'reveals' | 'isFromLog'> {
  /** What it asks for, in words. Null is "has none". */
  values: (string | null)[];
  keep(keys: Int32Array): Int32Array;
}

/** A count over so few items gives away something about each one. */
export const FEW = 10;

const union = (lists: Exposure[][]) => [...new Set(lists.flat())];

function among(listed: () => Iterable<number>, isWanted = true): Criterion['keep'] {
  return (keys) =>
    ItemColumn.ofGroups(!isWanted, [[isWanted, [...listed()]]]).filter(keys, Boolean);
}

function filterOn(field: QueryField, wanted: (string | null)[]): Criterion {
  const { id, name, isFromLog } = field;
  return {
    id,
    name,
    isFromLog,
    reveals: union(wanted.map((value) => field.revealsOf?.(value) ?? field.reveals)),
    values: wanted.map((value) =>
      value === null ? (field.nameOfNone ?? null) : valueName(field, value),
    ),
    keep: (keys) => withAnyOf(field.values(), keys, wanted),
  };
}

/** Such as "Run: a or b; Search: refund". */
export function describeCriteria(criteria: Criterion[]): string {
  const each = criteria.map(
    ({ name, values }) => `${name}: ${values.map((value) => value ?? 'none').join(' or ')}`,
  );
  return each.join('; ');
}

/**
 * The one resolver: which items a query chooses, and what that gives away. Fields are reached only
 * through `use`, which refuses those that are withheld from the rater.
 */
export class ResolvedQuery {
  readonly catalog: Catalog;
  readonly fields: QueryField[];
  readonly criteria: Criterion[];
  /** What being chosen gives away, and what that and a place in the order do. */
  readonly reveals: Record<'membership' | 'order', Exposure[]>;
  private readonly request: QueryRequest;
  private readonly viewer: Viewer | null;

  constructor(catalog: Catalog, request: QueryRequest) {
    const { query, sort, rater, reveal = false } = request;
    this.catalog = catalog;
    this.request = request;
    this.viewer = rater === null ? null : new Viewer(catalog.db, rater, reveal);
    this.fields = listFields(catalog, rater, reveal);
    this.criteria = this.criteriaOf(query);
    const membership = union(this.criteria.map(({ reveals }) => reveals));
    const order = union([membership, sort ? this.use(sort.field).reveals : []]);
    this.reveals = { membership, order };
    // Among a few items that the rater can name, being left out tells as much as being chosen.
    if (membership.length > 0) {
      this.recordIfFew(this.matching(({ reveals }) => reveals.length === 0));
    }
  }

  /** In the order that was asked for, or else by run and task. */
  get keys(): Int32Array {
    const { query, sort, rater, pin } = this.request;
    if (pin === undefined) return this.currentKeys;
    const asked = { ...query, searched: undefined, inCell: undefined };
    return this.catalog.pin(
      contentId(JSON.stringify([pin, asked, sort, rater])),
      () => this.currentKeys,
    );
  }

  get isOutdated(): boolean {
    const { keys, currentKeys } = this;
    if (keys === currentKeys) return false;
    return keys.length !== currentKeys.length || keys.some((key, at) => key !== currentKeys[at]);
  }

  private get currentKeys(): Int32Array {
    const { sort } = this.request;
    return this.remember({ sort }, () => {
      const keys = this.matching(() => true);
      if (!sort) return this.namedFirst(keys);
      const field = this.use(sort.field);
      return sortedBy(field.ranks?.() ?? ranksByName(field), keys, sort.descending);
    });
  }

  /** The items that meet some of the criteria. Most of a list's facets ask for the same ones. */
  matching(applies: (criterion: Criterion) => boolean): Int32Array {
    const applied = this.criteria.filter(applies);
    return this.remember({ applied: applied.map(({ id }) => id) }, () =>
      applied.reduce((keys, { keep }) => keep(keys), this.catalog.keys),
    );
  }

  private remember(what: object, work: () => Int32Array): Int32Array {
    const { query, rater } = this.request;
    const asked = { ...query, searched: query.searched?.name, inCell: query.inCell?.name };
    const name = contentId(JSON.stringify([asked, rater, what]));
    return this.catalog.rememberResult(name, [...RATING_TOPICS, 'tags'], work);
  }

  /** Call it for the items that a count is taken over, with what the counted field gives away. */
  recordIfFew(keys: Int32Array, counted: Exposure[] = []): void {
    if (keys.length <= FEW) this.record(keys, counted);
  }

  /** Records that the rater can infer of these items what the filters, and `counted`, give away. */
  record(keys: Int32Array, counted: Exposure[] = []): void {
    const items = Array.from(keys, (key) => ({ key }));
    this.viewer?.recordInferable(items, union([this.reveals.membership, counted]));
  }

  use(id: string): QueryField {
    const field = this.fields.find((known) => known.id === id);
    if (field ? field.reveals.length > 0 : isRevealing(id)) this.viewer?.requireReveal();
    if (field) return field;
    const known = this.fields.map((each) => each.id).join(', ');
    throw new ConcordError('not-found', `The study has no field "${id}". Choose from: ${known}`);
  }

  private criteriaOf({ search, searched, where, cell, inCell, only, except }: PreparedQuery) {
    const criteria = Object.entries(where)
      .filter(([, values]) => values.length > 0)
      .map(([id, values]) => filterOn(this.use(id), values));
    if (search.trim() !== '') {
      const find = () => findItems(search, this.catalog);
      const keep = among(() => searched?.keys ?? this.catalog.rememberResult(search, [], find));
      const named = { id: 'search', name: 'Search', values: [search.trim()] };
      criteria.unshift({ ...named, isFromLog: true, reveals: [], keep });
    }
    if (cell && inCell) {
      const named = { id: 'cell', name: 'Report', values: [cell.title] };
      criteria.push({ ...named, reveals: inCell.reveals, keep: among(() => inCell.keys) });
    }
    const byHand = (id: string, name: string, ids: string[], isWanted: boolean) => {
      const keep = among(() => listKeysOfIds(this.catalog.db, ids), isWanted);
      criteria.push({ id, name, values: [String(ids.length)], reveals: [], keep });
    };
    if (only) byHand('only', 'Picked by hand', only, true);
    if (except?.length) byHand('except', 'Left out by hand', except, false);
    return criteria;
  }

  /** Someone who types a task's name wants that task, before those that mention it. */
  private namedFirst(keys: Int32Array): Int32Array {
    const name = this.request.query.search.trim();
    const named = name === '' ? [] : listKeysOfTask(this.catalog.db, name);
    if (named.length === 0) return keys;
    return sortedBy(ItemColumn.ofGroups<number | null>(null, [[0, named]]), keys, false);
  }
}

/** Makes a task of the pool from a read of a query's result. */
export function queryTask<Request extends QueryRequest, Value>(
  read: (resolved: ResolvedQuery, request: Request) => Value,
) {
  return (request: Request, task: StudyTask): Unrecorded<Value> =>
    collectExposures(task.db, () => read(new ResolvedQuery(catalogOf(task), request), request));
}

export const chooseItems = queryTask(({ keys, reveals }, { query }: QueryRequest) => ({
  keys,
  // Rows that were picked by hand may be the top of an order.
  reveals: query.only || query.except?.length ? reveals.order : reveals.membership,
}));
