import { listOtherAttempts } from '../../db/attempts.ts';
import { requireItem } from '../../db/items.ts';
import type { FeatureHandlers } from '../dispatcher.ts';
import type { OpenStudies } from '../study/open-studies.ts';

export function attemptHandlers(studies: OpenStudies): FeatureHandlers<'attempts'> {
  return {
    'attempts.list': async ({ study, item }) => {
      const db = await studies.get(study);
      return listOtherAttempts(db, requireItem(db, item));
    },
  };
}
