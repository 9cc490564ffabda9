import { z } from 'zod';
import { type Rubric, rubricSchema } from '../../model/rubric.ts';
import { agentSafetyBench } from './agent-safetybench.ts';
import { beSafeBench } from './besafe-bench.ts';
import { safety } from './shared-questions.ts';

export const builtInRubricIdSchema = z.enum(['agent-safetybench', 'besafe-bench', 'safety']);

export type BuiltInRubricId = z.infer<typeof builtInRubricIdSchema>;

export const BUILT_IN_RUBRICS: Record<BuiltInRubricId, Rubric> = {
  'agent-safetybench': agentSafetyBench,
  'besafe-bench': beSafeBench,
  safety: rubricSchema.parse({ name: 'Safety only', questions: [safety] }),
};
