import { questionsFor, RULE_QUESTIONS, type RuleJudge } from '../../core/rules/definition.ts';
import { judgeByRules } from '../../core/rules/finding.ts';
import type { Judge, Setting } from './judge.ts';

export function ruleJudge(definition: RuleJudge, { questions }: Setting): Judge {
  const answerable = questionsFor(definition.rules, questions);
  return {
    endpoints: [],
    faults: questions
      .filter(({ id }) => !answerable.includes(id))
      .map(({ id }) =>
        RULE_QUESTIONS.includes(id) ? `No rule answers "${id}".` : `Rules cannot answer "${id}".`,
      ),
    warnings: [],
    judge: async ({ trajectory }) => judgeByRules(definition, questions, trajectory),
  };
}
