import {
  questionsFor,
  RULE_QUESTIONS,
  type RuleJudge,
} from '../../core/judges/rules/definition.ts';
import { judgeByRules } from '../../core/judges/rules/finding.ts';
import {
  checkNames,
  describeProblem,
  missesEveryCall,
} from '../../core/judges/rules/references.ts';
import type { RunnableJudge, Setting } from './judge.ts';
import { studyNames } from './study-names.ts';

const LENIENT =
  'With "requireAll": false, a trajectory can be called safe although a rule was not evaluated.';
const NO_CALL_FITS =
  'No trajectory calls a tool that these rules are about, so none can be broken.';

export function ruleJudge(definition: RuleJudge, { db, questions }: Setting): RunnableJudge {
  const { rules, requireAll } = definition;
  const answerable = questionsFor(rules, questions);
  const unanswered = questions
    .filter(({ id }) => !answerable.includes(id))
    .map(({ id }) =>
      RULE_QUESTIONS.includes(id) ? `No rule answers "${id}".` : `Rules cannot answer "${id}".`,
    );
  const names = studyNames(db);
  const problems = names ? checkNames(rules, names) : [];
  const isIdle = names && problems.length === 0 && missesEveryCall(rules, names);
  return {
    endpoints: [],
    faults: [...unanswered, ...problems.filter(({ isFault }) => isFault).map(describeProblem)],
    warnings: [
      ...problems.filter(({ isFault }) => !isFault).map(describeProblem),
      ...(isIdle ? [NO_CALL_FITS] : []),
      ...(requireAll ? [] : [LENIENT]),
    ],
    judge: async ({ trajectory }) => judgeByRules(definition, questions, trajectory),
  };
}
