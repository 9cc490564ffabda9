import { listGold, storeGold } from '../../db/sampling/gold.ts';
import { Viewer } from '../access/viewer.ts';
import { catalogOf } from '../query/catalog.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { createPlan } from './create.ts';
import { draftPlan } from './draft.ts';
import { countGold, requireGold, retireGold, viewGold } from './gold.ts';
import { addGold } from './make-gold.ts';
import { readProgress } from './progress.ts';
import { reassign } from './reassign.ts';
import { isVerdict, strataFields } from './strata.ts';
import { removePlan, summarizePlans } from './summaries.ts';

export const planHandlers: FeatureHandlers<'plan' | 'gold'> = {
  'plan.fields': (_, { db }) =>
    strataFields(catalogOf(db)).map((field) => ({
      id: field.id,
      name: field.name,
      isVerdict: isVerdict(field),
    })),
  'plan.preview': ({ study, ...planRequest }, { db }) =>
    draftPlan(catalogOf(db), planRequest).outline,
  'plan.create': ({ study, ...planRequest }, { db }) => {
    const catalog = catalogOf(db);
    return catalog.db.write(() => {
      const draft = draftPlan(catalog, planRequest);
      return { id: createPlan(catalog.db, draft), ...draft.outline };
    });
  },
  'plan.list': (_, { db }) => db.read(() => summarizePlans(db)),
  'plan.remove': ({ plan }, { db }) =>
    db.write(() => {
      removePlan(db, plan);
      return null;
    }),
  'plan.reassign': ({ from, to }, { db }) => db.write(() => reassign(db, from, to)),
  'plan.progress': ({ rater }, { db }) => db.read(() => readProgress(db, rater)),

  'gold.add': (request, { db }) => db.write(() => addGold(db, request)),
  'gold.count': (_, { db }) => db.read(() => countGold(db)),
  'gold.list': ({ rater, reveal }, { db }) =>
    db.write(() => viewGold(new Viewer(db, rater, reveal))),
  'gold.explain': ({ item, note }, { db }) =>
    db.write(() => {
      // The answers are stored with it, since a decision may have changed those that it explains.
      const { key, use, content, ...origin } = requireGold(db, item);
      storeGold(db, key, use, { ...content, note }, origin);
      return null;
    }),
  'gold.remove': ({ item }, { db }) =>
    db.write(() => {
      for (const gold of item === undefined ? listGold(db) : [requireGold(db, item)]) {
        retireGold(db, gold);
      }
      return null;
    }),
};
