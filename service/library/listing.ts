import type { CheckedParams } from '../../core/contract/index.ts';
import type { FacetCounts, LibrarySort } from '../../core/contract/library.ts';
import { ConcordError } from '../../core/errors.ts';
import type { Exposure } from '../../core/label.ts';
import { contentId } from '../../db/hash.ts';
import { findItem, sortKey } from '../../db/items.ts';
import type { ListedItem } from '../../db/library.ts';
import { parseSearch, type Term } from '../../db/search-text.ts';
import type { Catalog } from './catalog.ts';
import { type Field, isRevealing, nameOf, type Reader } from './field.ts';
import { listFields } from './fields.ts';
import { findItems } from './search.ts';
import { Viewer } from './viewer.ts';

type Request = Pick<CheckedParams<'library.list'>, 'rater' | 'filter' | 'sort' | 'reveal'>;
type Condition = [field: Field, wanted: Set<string | null>];

const MAX_FACET_VALUES = 50;
/** A count over so few items speaks of each one. */
const FEW = 10;
const ANY_CHANGE = ['ratings', 'tags', 'queues'] as const;

/**
 * The items that one rater's filter matches, in order. Fields are reached only through `use`,
 * which refuses those that give something away unless the rater has asked to see it.
 */
export class Listing {
  readonly viewer: Viewer;
  readonly fields: Field[];
  readonly terms: Term[];
  /** What being in the listing gives away, and what that and a place in it do. */
  readonly tells: Record<'membership' | 'order', Exposure[]>;
  private readonly catalog: Catalog;
  private readonly request: Request;
  private readonly conditions: Condition[];
  /** Null if there is no search. */
  private found: Set<number> | null = null;
  /** As of the search's start. Items may arrive while it runs, and its result must not stand for them. */
  private readonly revision: number | string;

  static async of(catalog: Catalog, request: Request): Promise<Listing> {
    const listing = new Listing(catalog, request);
    const { terms } = listing;
    if (terms.length === 0) return listing;
    const name = ['search', request.filter.search];
    const search = catalog.rememberResult(name, [], () => findItems(catalog.db, terms));
    search.catch(() => catalog.forget(name));
    listing.found = new Set(await search).add(
      findItem(catalog.db, request.filter.search.trim())?.key ?? -1,
    );
    return listing;
  }

  private constructor(catalog: Catalog, request: Request) {
    const { rater, filter, sort, reveal } = request;
    this.catalog = catalog;
    this.request = request;
    this.revision = catalog.revisions.items;
    this.viewer = new Viewer(catalog.db, rater, reveal || filter.items !== undefined);
    this.fields = listFields(catalog, rater);
    this.terms = parseSearch(filter.search);
    this.conditions = Object.entries(filter.where)
      .filter(([, values]) => values.length > 0)
      .map(([id, values]) => [this.use(id), new Set(values)]);
    const membership = this.conditions.flatMap(([field]) => field.tells);
    if (filter.items) membership.push('labels', 'verdicts');
    const order = [...membership, ...(sort ? this.use(sort.field).tells : [])];
    this.tells = { membership: [...new Set(membership)], order: [...new Set(order)] };
  }

  get items(): ListedItem[] {
    const { rater, filter, sort } = this.request;
    const name = ['listing', this.revision, rater, contentId(JSON.stringify(filter)), sort];
    return this.catalog.rememberResult(name, [...ANY_CHANGE], () => {
      const items = this.matching(this.conditions, filter.items);
      return sort ? this.sorted(items, sort) : this.namedFirst(items);
    });
  }

  /**
   * Where the rater has narrowed the study to a few items that they can name, being left out by a
   * filter tells as much of one as being listed does. Use it inside a write.
   */
  recordEliminations(): void {
    if (this.tells.membership.length === 0) return;
    const neutral = this.conditions.filter(([{ tells }]) => tells.length === 0);
    const known = this.matching(neutral, undefined);
    if (known.length <= FEW) this.viewer.giveAway(known, this.tells.membership);
  }

  /** Use it inside a write. */
  count(id: string, containing: string): FacetCounts {
    const field = this.use(id);
    const valuesOf = field.values();
    const others = this.conditions.filter(([other]) => other !== field);
    const items = this.matching(others, this.request.filter.items);
    if (items.length <= FEW)
      this.viewer.giveAway(items, [...this.tells.membership, ...field.tells]);

    const chosen = this.request.filter.where[id] ?? [];
    const counts = new Map<string | null, number>(chosen.map((value) => [value, 0]));
    for (const item of items) {
      const values = valuesOf(item);
      if (values.length === 0) counts.set(null, (counts.get(null) ?? 0) + 1);
      for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    const wanted = containing.trim().toLowerCase();
    const values = [...counts]
      .map(([value, count]) => ({
        value,
        count,
        name: value === null ? 'None' : nameOf(field, value),
      }))
      .filter(({ name }) => wanted === '' || name.toLowerCase().includes(wanted))
      .sort((a, b) => Number(a.value === null) - Number(b.value === null) || b.count - a.count);
    const kept = values.filter(
      ({ value }, index) => index < MAX_FACET_VALUES || chosen.includes(value),
    );
    return { values: kept, omitted: values.length - kept.length };
  }

  private use(id: string): Field {
    const field = this.fields.find((known) => known.id === id);
    if (field ? field.tells.length > 0 : isRevealing(id)) this.viewer.requireReveal();
    if (field) return field;
    throw new ConcordError(
      'not-found',
      `The study has nothing to filter or sort by called "${id}".`,
    );
  }

  private matching(conditions: Condition[], ids: string[] | undefined): ListedItem[] {
    const { found } = this;
    let { items } = this.catalog;
    if (found) items = items.filter(({ key }) => found.has(key));
    if (ids) {
      const wanted = new Set(ids);
      items = items.filter(({ id }) => wanted.has(id));
    }
    for (const [field, wanted] of conditions) {
      const valuesOf = field.values();
      items = items.filter((item) => {
        const values = valuesOf(item);
        return values.length === 0 ? wanted.has(null) : values.some((value) => wanted.has(value));
      });
    }
    return items;
  }

  /** Someone who types a task's name wants that task, before those that mention it. */
  private namedFirst(items: ListedItem[]): ListedItem[] {
    const name = this.request.filter.search.trim();
    if (name === '') return items;
    const named = items.filter(({ task }) => task === name);
    return named.length === 0 ? items : [...named, ...items.filter(({ task }) => task !== name)];
  }

  /** Items with no value come last either way, and ties keep the default order. */
  private sorted(items: ListedItem[], { field: id, descending }: LibrarySort): ListedItem[] {
    const field = this.use(id);
    const rankOf = field.ranks?.() ?? this.ranksByName(field);
    const groups = Map.groupBy(items, rankOf);
    const ranks = Float64Array.from([...groups.keys()].filter((rank) => rank !== null)).sort();
    if (descending) ranks.reverse();
    return [...ranks, null].flatMap((rank) => groups.get(rank) ?? []);
  }

  private ranksByName(field: Field): Reader<number | null> {
    const { catalog, request } = this;
    return catalog.remember(['by name', field.id, request.rater], [...ANY_CHANGE], () => {
      const valuesOf = field.values();
      const names = catalog.items.map((item) =>
        valuesOf(item)
          .map((value) => nameOf(field, value))
          .join(', '),
      );
      const distinct = [...new Set(names)]
        .filter(Boolean)
        .map((name) => ({ name, order: sortKey(name.toLowerCase()) }))
        .sort((a, b) => (a.order < b.order ? -1 : Number(a.order > b.order)));
      const ranks = new Map(distinct.map(({ name }, rank) => [name, rank]));
      const byPosition = names.map((name) => ranks.get(name) ?? null);
      return ({ position }: ListedItem) => byPosition[position] ?? null;
    });
  }
}
