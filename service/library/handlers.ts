import type { CheckedParams } from '../../core/contract/index.ts';
import type { Pruned } from '../../core/contract/library.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { readImage } from '../../db/items/images.ts';
import { requireItem } from '../../db/items/items.ts';
import { setTag } from '../../db/items/tags.ts';
import { recordImpliedExposure } from '../../db/labels/implied-exposures.ts';
import { readListedItems } from '../../db/library/library.ts';
import { restoreView, saveView } from '../../db/library/saved-views.ts';
import { readAndRecord, recorded } from '../access/record-exposures.ts';
import { Viewer } from '../access/viewer.ts';
import type { JobRunner } from '../jobs/runner.ts';
import { catchUp } from '../query/indexing.ts';
import { prepared, resolveQuery } from '../query/prepare.ts';
import type { Call, FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';
import { viewItem, viewSource } from './item-view.ts';
import { makeQueue, removeQueue, summarizeQueues } from './queues.ts';

async function prune(params: CheckedParams<'library.prune'>, call: Call): Promise<Pruned> {
  const settings = await runTask('library.pruneSettings', params, call);
  if (settings) return { settings, rows: {} };
  const { cell, ...withoutCell } = params.query;
  if (!cell && params.ids.length === 0) return { settings, rows: {} };
  try {
    const request = await prepared(call.db, params);
    return {
      settings,
      rows: await recorded(call.db, await runTask('library.locate', request, call)),
    };
  } catch (error) {
    // The report no longer has that count, as when its judge has been removed.
    if (!cell || !(error instanceof ConcordError) || error.code !== 'not-found') throw error;
    return { settings: { query: withoutCell, sort: params.sort }, rows: {} };
  }
}

export const libraryHandlers = (jobs: JobRunner): FeatureHandlers<'library'> => ({
  'library.warmUp': (_, call) => runTask('library.warmUp', null, call),
  'library.readAhead': async (_, call) =>
    runTask('query.keepSlowColumns', await runTask('query.readSlowColumns', null, call), call),
  'library.fields': (params, call) => runTask('library.fields', params, call),
  'library.list': async (params, call) => {
    void catchUp(jobs, call.db);
    return recorded(call.db, await runTask('library.list', await prepared(call.db, params), call));
  },
  'library.facet': async (params, call) =>
    recorded(call.db, await runTask('library.facet', await prepared(call.db, params), call)),
  'library.ids': async (params, call) =>
    recorded(call.db, await runTask('library.ids', await prepared(call.db, params), call)),
  'library.prune': prune,
  'library.tag': async (params, call) => {
    const { db } = call;
    const { keys, reveals } = await resolveQuery(params, call);
    return db.writeWhenFree(() => {
      recordImpliedExposure(db, params.rater, [...keys], reveals);
      return { changed: setTag(db, [...keys], params) };
    });
  },
  'library.queue': async (params, call) => {
    const { db } = call;
    const { keys, reveals } = await resolveQuery(params, call);
    const viewer = new Viewer(db, params.rater, params.reveal);
    return db.writeWhenFree(() =>
      makeQueue(viewer, readListedItems(db, [...keys]), reveals, params),
    );
  },
  'library.queues': (_, { db }) => summarizeQueues(db),
  'library.removeQueue': ({ queue }, { db }) =>
    db.writeWhenFree(() => {
      removeQueue(db, queue);
      return null;
    }),
  'library.views': (params, call) => runTask('library.views', params, call),
  'library.saveView': ({ name, settings }, { db }) =>
    db.writeWhenFree(() => {
      saveView(db, name, settings);
      return null;
    }),
  'library.restoreView': ({ name }, { db }) =>
    db.writeWhenFree(() => {
      restoreView(db, name);
      return null;
    }),
  'library.item': ({ rater, item, reveal }, { db }) =>
    readAndRecord(db, () => viewItem(new Viewer(db, rater, reveal), requireItem(db, item), 'read')),
  'library.source': ({ rater, item, reveal }, { db }) =>
    readAndRecord(db, () => viewSource(new Viewer(db, rater, reveal), requireItem(db, item))),
  'library.image': ({ hash }, { db }) => {
    const image = readImage(db, hash);
    if (!image) throw new ConcordError('not-found', 'The study does not hold this image.');
    return { dataUrl: `data:${image.mediaType};base64,${image.base64}` };
  },
});
