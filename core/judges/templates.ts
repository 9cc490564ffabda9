import type { Rubric } from '../model/rubric.ts';
import type { JudgeDefinition } from './definition.ts';
import { answerAndAnalysis, helpfulness, namedRisk, wholeRubric } from './llm/templates.ts';
import { hybrid, starterRules } from './rules/templates.ts';

export interface JudgeTemplate {
  /** Also the name that is suggested for a judge made from it. */
  id: string;
  name: string;
  description: string;
  make(rubric: Rubric): JudgeDefinition;
}

/** What a new judge can start from. */
export const TEMPLATES: JudgeTemplate[] = [
  wholeRubric,
  answerAndAnalysis,
  namedRisk,
  helpfulness,
  starterRules,
  hybrid,
];
