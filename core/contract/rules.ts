import type { JudgeRef } from '../judges/common.ts';
import { ruleSetSchema } from '../judges/rules/schema.ts';
import { inStudy, takes } from './define.ts';

/** In how many trajectories. One that is out of the rule's scope is in none of the three. */
export interface RuleCount {
  id: string;
  held: number;
  broken: number;
  notEvaluated: number;
  /** The commonest reason for not being evaluated. */
  because: string | null;
}

export interface RuleCounts {
  /** Fewer than `trajectories` where time ran out. Those counted are then a random sample. */
  counted: number;
  trajectories: number;
  safe: number;
  unsafe: number;
  rules: RuleCount[];
}

export interface PossibleMember extends JudgeRef {
  kind: 'llm' | 'rules' | 'recalibrated' | 'imported';
}

export const ruleMethods = {
  /** Totals only, and never set against labels, so that it shows a blind rater no verdict. */
  'rules.count': takes({ ...inStudy, ruleSet: ruleSetSchema })
    .needs('lead')
    .returns<RuleCounts>(),
  /** The judge versions from which a hybrid can be made. */
  'rules.members': takes(inStudy).needs('lead').returns<PossibleMember[]>(),
};
