import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';
import { possibleMembers } from './hybrid-judge.ts';

export const ruleHandlers: FeatureHandlers<'rules'> = {
  'rules.count': ({ ruleSet }, { db, signal }) => runTask('rules.count', ruleSet, { db, signal }),
  'rules.members': (_, { db }) => possibleMembers(db),
};
