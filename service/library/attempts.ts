import { listOtherAttempts } from '../../db/items/attempts.ts';
import { requireItem } from '../../db/items/items.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';

export function attemptHandlers(studies: OpenStudies): FeatureHandlers<'attempts'> {
  return {
    'attempts.list': async ({ study, item }) => {
      const db = await studies.get(study);
      return listOtherAttempts(db, requireItem(db, item));
    },
  };
}
