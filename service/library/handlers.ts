import type { LibraryRow, SourceView } from '../../core/contract/library.ts';
import { ConcordError } from '../../core/errors.ts';
import { contentOf } from '../../core/standing.ts';
import { type ItemRef, readImage, readSource, requireItem } from '../../db/items.ts';
import { type ListedItem, searchItems } from '../../db/library.ts';
import type { FeatureHandlers } from '../dispatcher.ts';
import type { OpenStudies } from '../study/open-studies.ts';
import { viewItem } from './item-view.ts';
import { Viewer } from './viewer.ts';

function viewRow(viewer: Viewer, { key, ...listed }: ListedItem): LibraryRow {
  const own = viewer.standing(key);
  const { answers, flagged } = contentOf(own.current);
  return {
    ...listed,
    own: { state: own.state, answers, flagged },
    labels:
      viewer.othersLabels(key, own)?.map(({ rater, answers }) => ({ rater, answers })) ?? null,
    verdicts: viewer.verdicts(key, own)?.map(({ judge, answers }) => ({ judge, answers })) ?? null,
  };
}

function viewSource(viewer: Viewer, item: ItemRef): SourceView {
  const { format, place, record, neutralFields } = readSource(viewer.db, item);
  const own = viewer.standing(item.key);
  if (viewer.show('revealing', item.key, own, () => [place])) {
    return { format, place, record, withheldFields: 0 };
  }
  const fields = Object.entries(record);
  const neutral = fields.filter(([name]) => neutralFields.includes(name));
  const withheldFields = fields.length - neutral.length;
  return { format, place: null, record: Object.fromEntries(neutral), withheldFields };
}

export function libraryHandlers(studies: OpenStudies): FeatureHandlers<'library'> {
  return {
    'library.list': async ({ study, rater, filter, offset, limit, reveal }) => {
      const db = await studies.get(study);
      const viewer = new Viewer(db, rater, reveal || filter.items !== undefined);
      const { total, items } = searchItems(db, rater, filter, { offset, limit });
      return { total, rows: db.write(() => items.map((item) => viewRow(viewer, item))) };
    },
    'library.item': async ({ study, rater, item, reveal }) => {
      const db = await studies.get(study);
      return db.write(() => viewItem(new Viewer(db, rater, reveal), requireItem(db, item), 'read'));
    },
    'library.source': async ({ study, rater, item, reveal }) => {
      const db = await studies.get(study);
      return db.write(() => viewSource(new Viewer(db, rater, reveal), requireItem(db, item)));
    },
    'library.image': async ({ study, hash }) => {
      const image = readImage(await studies.get(study), hash);
      if (!image) throw new ConcordError('not-found', 'The study does not hold this image.');
      return { dataUrl: `data:${image.mediaType};base64,${image.base64}` };
    },
  };
}
