import type { CheckedParams } from '../../core/contract/index.ts';
import { defaultColumns, type SourceView } from '../../core/contract/library.ts';
import type { Exposure } from '../../core/model/label.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { type ItemRef, readImage, readSource, requireItem } from '../../db/items/items.ts';
import { setTag } from '../../db/items/tags.ts';
import { type ListedItem, listKeysOfIds, readListedItems } from '../../db/library/library.ts';
import { listViews, restoreView, saveView } from '../../db/library/saved-views.ts';
import { currentRubric } from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { Viewer } from '../access/viewer.ts';
import { catchUp } from '../query/background-reads.ts';
import { type Catalog, catalogOf } from '../query/catalog.ts';
import { isRevealing } from '../query/field.ts';
import { listFields } from '../query/fields.ts';
import { Listing } from '../query/listing.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { paceOf } from '../runtime/pace.ts';
import { viewItem } from './item-view.ts';
import { prune } from './prune.ts';
import { makeQueue, removeQueue, summarizeQueues } from './queues.ts';
import { viewRows } from './rows.ts';

type Selecting = Omit<CheckedParams<'library.ids'>, 'offset' | 'limit'>;

function viewSource(viewer: Viewer, item: ItemRef): SourceView {
  const { format, place, record, neutralFields } = readSource(viewer.db, item);
  const own = viewer.labelState(item.key);
  if (viewer.show('revealing', item.key, own, () => [place])) {
    return { format, place, record, withheldFields: 0 };
  }
  const fields = Object.entries(record);
  const neutral = fields.filter(([name]) => neutralFields.includes(name));
  const withheldFields = fields.length - neutral.length;
  return { format, place: null, record: Object.fromEntries(neutral), withheldFields };
}

function narrowed(db: Connection, keys: Int32Array, { only, except }: Selecting): Int32Array {
  const wanted = only && new Set(listKeysOfIds(db, only));
  const unwanted = new Set(listKeysOfIds(db, except));
  return keys.filter((key) => (wanted?.has(key) ?? true) && !unwanted.has(key));
}

function browsed(db: Connection): Connection {
  paceOf(db).noteCall('browsing');
  return db;
}

function browsedCatalog(db: Connection): Catalog {
  const catalog = catalogOf(browsed(db));
  catchUp(catalog);
  return catalog;
}

async function inListing<Result>(
  db: Connection,
  call: Omit<Selecting, 'only' | 'except'>,
  work: (listing: Listing) => Result,
): Promise<Result> {
  const listing = await Listing.of(browsedCatalog(db), call);
  return listing.viewer.db.write(() => {
    listing.recordEliminations();
    return work(listing);
  });
}

/** `reveals` is what being selected gives away. Rows that were picked may be the top of an order. */
function inSelection<Result>(
  db: Connection,
  call: Selecting,
  work: (viewer: Viewer, items: ListedItem[], reveals: Exposure[]) => Result,
): Promise<Result> {
  const byHand = call.only !== undefined || call.except.length > 0;
  return inListing(db, call, ({ viewer, keys, reveals }) => {
    const items = readListedItems(viewer.db, [...narrowed(viewer.db, keys, call)]);
    return work(viewer, items, byHand ? reveals.order : reveals.membership);
  });
}

export const libraryHandlers: FeatureHandlers<'library'> = {
  'library.warmUp': async (_, { db }) => {
    await catalogOf(db).warmUp();
    return null;
  },
  'library.fields': ({ rater, reveal }, { db }) => {
    const catalog = browsedCatalog(db);
    const viewer = new Viewer(catalog.db, rater, reveal);
    return listFields(catalog, rater)
      .filter(({ id }) => viewer.reveal || !isRevealing(id))
      .map(({ id, name, group, reveals, look, isFacet }) => ({
        id,
        name,
        group,
        reveals,
        look,
        isFacet,
      }));
  },
  'library.list': (call, { db }) =>
    inListing(db, call, (listing) => {
      const { keys, viewer } = listing;
      const { offset, limit } = call;
      const columns =
        call.columns ?? defaultColumns(currentRubric(viewer.db).questions[0]?.id ?? '');
      const items = readListedItems(viewer.db, [...keys.subarray(offset, offset + limit)]);
      return { total: keys.length, offset, rows: viewRows(listing, items, columns) };
    }),
  'library.prune': (call, { db }) => prune(browsedCatalog(db), call),
  'library.facet': (call, { db }) =>
    inListing(db, call, (listing) => listing.count(call.field, call.containing)),
  'library.ids': ({ offset, limit = Number.POSITIVE_INFINITY, ...call }, { db }) =>
    inListing(db, call, ({ viewer, keys, reveals }) => {
      const page = narrowed(viewer.db, keys, call).subarray(offset, offset + limit);
      const wanted = readListedItems(viewer.db, [...page]);
      viewer.recordInferable(wanted, reveals.order);
      return wanted.map(({ id }) => id);
    }),
  'library.tag': (call, { db }) =>
    inSelection(db, call, (viewer, items, reveals) => {
      viewer.recordInferable(items, reveals);
      const keys = items.map(({ key }) => key);
      return { changed: setTag(viewer.db, keys, call) };
    }),
  'library.queue': (call, { db }) =>
    inSelection(db, call, (viewer, items, reveals) => makeQueue(viewer, items, reveals, call)),
  'library.queues': (_, { db }) => summarizeQueues(db),
  'library.removeQueue': ({ queue }, { db }) => {
    db.write(() => removeQueue(db, queue));
    return null;
  },
  'library.views': ({ rater, reveal }, { db }) => {
    const catalog = browsedCatalog(db);
    const viewer = new Viewer(catalog.db, rater, reveal);
    const telling = listFields(catalog, rater).filter(({ reveals }) => reveals.length > 0);
    return listViews(catalog.db).map(({ name, settings }) => {
      const { filter, sort, columns } = settings;
      const reveals = telling.some(
        ({ id }) =>
          Object.hasOwn(filter.where, id) ||
          sort?.field === id ||
          (isRevealing(id) && columns?.includes(id)),
      );
      return { name, settings: reveals && !viewer.reveal ? null : settings };
    });
  },
  'library.saveView': ({ name, settings }, { db }) => {
    saveView(db, name, settings);
    return null;
  },
  'library.restoreView': ({ name }, { db }) => {
    restoreView(db, name);
    return null;
  },
  'library.item': ({ rater, item, reveal }, { db }) => {
    browsed(db);
    return db.write(() => viewItem(new Viewer(db, rater, reveal), requireItem(db, item), 'read'));
  },
  'library.source': ({ rater, item, reveal }, { db }) => {
    browsed(db);
    return db.write(() => viewSource(new Viewer(db, rater, reveal), requireItem(db, item)));
  },
  'library.image': ({ hash }, { db }) => {
    const image = readImage(db, hash);
    if (!image) throw new ConcordError('not-found', 'The study does not hold this image.');
    return { dataUrl: `data:${image.mediaType};base64,${image.base64}` };
  },
};
