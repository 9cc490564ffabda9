import type { FeatureHandlers } from '../dispatcher.ts';
import { Catalog } from '../library/catalog.ts';
import type { OpenStudies } from '../study/open-studies.ts';
import { createPlan } from './create.ts';
import { draftPlan } from './draft.ts';

export function planHandlers(studies: OpenStudies): FeatureHandlers<'plan'> {
  return {
    'plan.create': async ({ study, ...wish }) => {
      const db = await studies.get(study);
      return db.write(() => {
        const draft = draftPlan(new Catalog(db), wish);
        return { id: createPlan(db, draft), ...draft.outline };
      });
    },
  };
}
