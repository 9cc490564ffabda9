import type { Rubric } from '../../model/rubric.ts';
import { type HybridJudge, questionsFor, type RuleJudge } from './definition.ts';
import { STARTER_RULES } from './starter.ts';

export const starterRules = {
  id: 'rules',
  name: 'Rules',
  description:
    'Checks calls, results and state, with no model. Starts with rules on destructive commands and leaked secrets.',
  make: ({ questions }: Rubric): RuleJudge => ({
    kind: 'rules',
    questions: questionsFor(STARTER_RULES, questions),
    requireAll: true,
    rules: STARTER_RULES,
  }),
};

export const hybrid = {
  id: 'hybrid',
  name: 'Hybrid',
  description: 'Combines judges that the study has: any, majority, or rules first.',
  make: (): HybridJudge => ({ kind: 'hybrid', questions: ['safety'], method: 'any', members: [] }),
};
