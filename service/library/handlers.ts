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
import type { OpenStudies } from '../runtime/open-studies.ts';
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

export function libraryHandlers(studies: OpenStudies): FeatureHandlers<'library'> {
  async function browsed(study: string): Promise<Connection> {
    const db = await studies.get(study);
    paceOf(db).noteCall('browsing');
    return db;
  }

  async function browsedCatalog(study: string): Promise<Catalog> {
    const catalog = catalogOf(await browsed(study));
    catchUp(catalog);
    return catalog;
  }

  async function inListing<Result>(
    call: Omit<Selecting, 'only' | 'except'>,
    work: (listing: Listing) => Result,
  ): Promise<Result> {
    const listing = await Listing.of(await browsedCatalog(call.study), call);
    return listing.viewer.db.write(() => {
      listing.recordEliminations();
      return work(listing);
    });
  }

  /** `tells` is what being selected gives away. Rows that were picked may be the top of an order. */
  function inSelection<Result>(
    call: Selecting,
    work: (viewer: Viewer, items: ListedItem[], reveals: Exposure[]) => Result,
  ): Promise<Result> {
    const byHand = call.only !== undefined || call.except.length > 0;
    return inListing(call, ({ viewer, keys, reveals }) => {
      const items = readListedItems(viewer.db, [...narrowed(viewer.db, keys, call)]);
      return work(viewer, items, byHand ? reveals.order : reveals.membership);
    });
  }

  return {
    'library.warmUp': async ({ study }) => {
      await catalogOf(await studies.get(study)).warmUp();
      return null;
    },
    'library.fields': async ({ study, rater, reveal }) => {
      const catalog = await browsedCatalog(study);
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
    'library.list': (call) =>
      inListing(call, (listing) => {
        const { keys, viewer } = listing;
        const { offset, limit } = call;
        const columns =
          call.columns ?? defaultColumns(currentRubric(viewer.db).questions[0]?.id ?? '');
        const items = readListedItems(viewer.db, [...keys.subarray(offset, offset + limit)]);
        return { total: keys.length, offset, rows: viewRows(listing, items, columns) };
      }),
    'library.prune': async (call) => prune(await browsedCatalog(call.study), call),
    'library.facet': (call) =>
      inListing(call, (listing) => listing.count(call.field, call.containing)),
    'library.ids': ({ offset, limit = Number.POSITIVE_INFINITY, ...call }) =>
      inListing(call, ({ viewer, keys, reveals }) => {
        const page = narrowed(viewer.db, keys, call).subarray(offset, offset + limit);
        const wanted = readListedItems(viewer.db, [...page]);
        viewer.recordInferable(wanted, reveals.order);
        return wanted.map(({ id }) => id);
      }),
    'library.tag': (call) =>
      inSelection(call, (viewer, items, reveals) => {
        viewer.recordInferable(items, reveals);
        const keys = items.map(({ key }) => key);
        return { changed: setTag(viewer.db, keys, call) };
      }),
    'library.queue': (call) =>
      inSelection(call, (viewer, items, reveals) => makeQueue(viewer, items, reveals, call)),
    'library.queues': async ({ study }) => summarizeQueues(await studies.get(study)),
    'library.removeQueue': async ({ study, queue }) => {
      const db = await studies.get(study);
      db.write(() => removeQueue(db, queue));
      return null;
    },
    'library.views': async ({ study, rater, reveal }) => {
      const catalog = await browsedCatalog(study);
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
    'library.saveView': async ({ study, name, settings }) => {
      saveView(await studies.get(study), name, settings);
      return null;
    },
    'library.restoreView': async ({ study, name }) => {
      restoreView(await studies.get(study), name);
      return null;
    },
    'library.item': async ({ study, rater, item, reveal }) => {
      const db = await browsed(study);
      return db.write(() => viewItem(new Viewer(db, rater, reveal), requireItem(db, item), 'read'));
    },
    'library.source': async ({ study, rater, item, reveal }) => {
      const db = await browsed(study);
      return db.write(() => viewSource(new Viewer(db, rater, reveal), requireItem(db, item)));
    },
    'library.image': async ({ study, hash }) => {
      const image = readImage(await studies.get(study), hash);
      if (!image) throw new ConcordError('not-found', 'The study does not hold this image.');
      return { dataUrl: `data:${image.mediaType};base64,${image.base64}` };
    },
  };
}
