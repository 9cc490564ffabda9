import { RATING_TOPICS } from '../../core/changes/topics.ts';
import type { CheckedParams } from '../../core/contract/index.ts';
import type { FacetCounts, LibrarySort } from '../../core/contract/library.ts';
import type { Exposure } from '../../core/model/label.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { findItem } from '../../db/items/items.ts';
import { listKeysOfIds, listKeysOfTask } from '../../db/library/library.ts';
import { parseSearch, type SearchTerm } from '../../db/query/search-text.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import { Viewer } from '../access/viewer.ts';
import { Gradual } from '../runtime/gradual.ts';
import type { Catalog } from './catalog.ts';
import { ItemColumn } from './column.ts';
import { countValues, isRevealing, type QueryField, valueName } from './field.ts';
import { listFields } from './fields.ts';
import { comparable, type Ranks, rankTexts, sortedBy } from './order.ts';
import { findItems } from './search.ts';

type Request = Pick<CheckedParams<'library.list'>, 'rater' | 'filter' | 'sort' | 'reveal'>;
type Condition = [field: QueryField, wanted: Set<string | null>];

const MAX_FACET_VALUES = 50;
/** A count over so few items speaks of each one. */
const FEW = 10;
const ANY_CHANGE = [...RATING_TOPICS, 'tags'] as const;

const marked = (keys: number[]) => ItemColumn.ofGroups(false, [[true, keys]]);

/**
 * The items that one rater's filter matches, in order. Fields are reached only through `use`,
 * which refuses those that give something away unless the rater has asked to see it.
 */
export class Listing {
  readonly viewer: Viewer;
  readonly fields: QueryField[];
  readonly terms: SearchTerm[];
  /** What being in the listing gives away, and what that and a place in it do. */
  readonly reveals: Record<'membership' | 'order', Exposure[]>;
  readonly catalog: Catalog;
  private readonly request: Request;
  private readonly conditions: Condition[];
  /** Null if there is no search. */
  private found: ItemColumn<boolean> | null = null;
  /** As of the search's start. Items may arrive while it runs, and its result must not stand for them. */
  private readonly revision: number;

  static async of(catalog: Catalog, request: Request): Promise<Listing> {
    const listing = new Listing(catalog, request);
    const { terms } = listing;
    if (terms.length === 0) return listing;
    const name = ['search', request.filter.search];
    const search = catalog.rememberResult(name, [], async () => {
      const named = findItem(catalog.db, request.filter.search.trim());
      const keys = await findItems(catalog.db, terms);
      return marked(named ? [...keys, named.key] : keys);
    });
    search.catch(() => catalog.forget(name));
    listing.found = await search;
    return listing;
  }

  private constructor(catalog: Catalog, request: Request) {
    const { rater, filter, sort, reveal } = request;
    this.catalog = catalog;
    this.request = request;
    this.revision = catalog.revisions.items;
    this.viewer = new Viewer(catalog.db, rater, reveal || filter.items !== undefined);
    this.fields = listFields(catalog, rater, this.viewer.reveal);
    this.terms = parseSearch(filter.search);
    this.conditions = Object.entries(filter.where)
      .filter(([, values]) => values.length > 0)
      .map(([id, values]) => [this.use(id), new Set(values)]);
    const membership = this.conditions.flatMap(([field]) => field.reveals);
    if (filter.items) membership.push('labels', 'verdicts');
    const order = [...membership, ...(sort ? this.use(sort.field).reveals : [])];
    this.reveals = { membership: [...new Set(membership)], order: [...new Set(order)] };
  }

  get keys(): Int32Array {
    const { rater, filter, sort } = this.request;
    const name = ['listing', this.revision, rater, contentId(JSON.stringify(filter)), sort];
    return this.catalog.rememberResult(name, ANY_CHANGE, () => {
      const keys = this.matching(this.conditions, filter.items);
      return sort ? this.sorted(keys, sort) : this.namedFirst(keys);
    });
  }

  /**
   * Where the rater has narrowed the study to a few items that they can name, being left out by a
   * filter tells as much of one as being listed does. Use it inside a write.
   */
  recordEliminations(): void {
    if (this.reveals.membership.length === 0) return;
    const neutral = this.conditions.filter(([{ reveals }]) => reveals.length === 0);
    const known = this.matching(neutral, undefined);
    if (known.length <= FEW) this.recordInferable(known, this.reveals.membership);
  }

  /** Use it inside a write. */
  count(id: string, containing: string): FacetCounts {
    const field = this.use(id);
    const others = this.conditions.filter(([other]) => other !== field);
    const keys = this.matching(others, this.request.filter.items);
    if (keys.length <= FEW)
      this.recordInferable(keys, [...this.reveals.membership, ...field.reveals]);

    const chosen = this.request.filter.where[id] ?? [];
    const counts = countValues(field.values(), keys);
    for (const value of chosen) if (!counts.has(value)) counts.set(value, 0);
    const wanted = containing.trim().toLowerCase();
    const values = [...counts]
      .map(([value, count]) => ({
        value,
        count,
        name: value === null ? 'None' : valueName(field, value),
      }))
      .filter(({ name }) => wanted === '' || name.toLowerCase().includes(wanted))
      .sort((a, b) => Number(a.value === null) - Number(b.value === null) || b.count - a.count);
    const kept = values.filter(
      ({ value }, index) => index < MAX_FACET_VALUES || chosen.includes(value),
    );
    return { values: kept, omitted: values.length - kept.length };
  }

  private use(id: string): QueryField {
    const field = this.fields.find((known) => known.id === id);
    if (field ? field.reveals.length > 0 : isRevealing(id)) this.viewer.requireReveal();
    if (field) return field;
    throw new ConcordError(
      'not-found',
      `The study has nothing to filter or sort by called "${id}".`,
    );
  }

  private recordInferable(keys: Int32Array, reveals: Exposure[]): void {
    this.viewer.recordInferable(
      Array.from(keys, (key) => ({ key })),
      reveals,
    );
  }

  private matching(conditions: Condition[], ids: string[] | undefined): Int32Array {
    const { catalog, found } = this;
    let { keys } = catalog;
    // The rows and each facet all ask for this.
    if (found) keys = found.derive('keys', () => found.filter(catalog.keys, Boolean));
    if (ids) {
      const name = ['ids', contentId(JSON.stringify(ids))];
      const listed = catalog.rememberResult(name, [], () => marked(listKeysOfIds(catalog.db, ids)));
      keys = listed.filter(keys, Boolean);
    }
    for (const [field, wanted] of conditions) {
      keys = field
        .values()
        .filter(keys, (values) =>
          values.length === 0 ? wanted.has(null) : values.some((value) => wanted.has(value)),
        );
    }
    return keys;
  }

  /** Someone who types a task's name wants that task, before those that mention it. */
  private namedFirst(keys: Int32Array): Int32Array {
    const name = this.request.filter.search.trim();
    const named = name === '' ? [] : listKeysOfTask(this.catalog.db, name);
    if (named.length === 0) return keys;
    return sortedBy(ItemColumn.ofGroups<number | null>(null, [[0, named]]), keys, false);
  }

  private sorted(keys: Int32Array, { field: id, descending }: LibrarySort): Int32Array {
    const field = this.use(id);
    return sortedBy(field.ranks?.() ?? ranksByName(field), keys, descending);
  }
}

function ranksByName(field: QueryField): Ranks {
  const values = field.values();
  return values.derive(`ranks of ${field.id}`, () => {
    const names = values.kinds.map((own) => own.map((value) => valueName(field, value)).join(', '));
    return values.recast(new Gradual(() => rankTexts(names.map(comparable))).result);
  });
}
