import { listGold, storeGold } from '../../db/sampling/gold.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { Viewer } from '../access/viewer.ts';
import { catalogOf } from '../query/catalog.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { createPlan } from './create.ts';
import { draftPlan } from './draft.ts';
import { countGold, requireGold, retireGold, viewGold } from './gold.ts';
import { addGold } from './make-gold.ts';
import { readProgress } from './progress.ts';
import { reassign } from './reassign.ts';
import { isVerdict, strataFields } from './strata.ts';
import { removePlan, summarizePlans } from './summaries.ts';

export function planHandlers(studies: OpenStudies): FeatureHandlers<'plan' | 'gold'> {
  async function within<Result>(
    access: 'read' | 'write',
    study: string,
    work: (db: Connection) => Result,
  ): Promise<Result> {
    const db = await studies.get(study);
    return db[access](() => work(db));
  }

  return {
    'plan.fields': async ({ study }) =>
      strataFields(catalogOf(await studies.get(study))).map((field) => ({
        id: field.id,
        name: field.name,
        isVerdict: isVerdict(field),
      })),
    'plan.preview': async ({ study, ...planRequest }) =>
      draftPlan(catalogOf(await studies.get(study)), planRequest).outline,
    'plan.create': async ({ study, ...planRequest }) => {
      const catalog = catalogOf(await studies.get(study));
      return catalog.db.write(() => {
        const draft = draftPlan(catalog, planRequest);
        return { id: createPlan(catalog.db, draft), ...draft.outline };
      });
    },
    'plan.list': ({ study }) => within('read', study, summarizePlans),
    'plan.remove': ({ study, plan }) =>
      within('write', study, (db) => {
        removePlan(db, plan);
        return null;
      }),
    'plan.reassign': ({ study, from, to }) =>
      within('write', study, (db) => reassign(db, from, to)),
    'plan.progress': ({ study, rater }) => within('read', study, (db) => readProgress(db, rater)),

    'gold.add': (planRequest) =>
      within('write', planRequest.study, (db) => addGold(db, planRequest)),
    'gold.count': ({ study }) => within('read', study, countGold),
    'gold.list': ({ study, rater, reveal }) =>
      within('write', study, (db) => viewGold(new Viewer(db, rater, reveal))),
    'gold.explain': ({ study, item, note }) =>
      within('write', study, (db) => {
        // The answers are stored with it, since a decision may have changed those that it explains.
        const { key, use, content, ...origin } = requireGold(db, item);
        storeGold(db, key, use, { ...content, note }, origin);
        return null;
      }),
    'gold.remove': ({ study, item }) =>
      within('write', study, (db) => {
        for (const gold of item === undefined ? listGold(db) : [requireGold(db, item)]) {
          retireGold(db, gold);
        }
        return null;
      }),
  };
}
