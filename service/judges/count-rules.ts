import type { RuleCount, RuleCounts } from '../../core/contract/rules.ts';
import { evaluateRules, type RuleResult } from '../../core/judges/rules/evaluate.ts';
import { conclude } from '../../core/judges/rules/finding.ts';
import { checkNames } from '../../core/judges/rules/references.ts';
import type { RuleSet } from '../../core/judges/rules/schema.ts';
import { listItems, readTrajectory } from '../../db/items/items.ts';
import { inReadingOrder } from '../../db/text/reading-order.ts';
import type { StudyTask } from '../runtime/task.ts';
import { studyNames } from './study-names.ts';

/** A count follows each pause in typing, so a large study is sampled. */
const COUNTING_MS = 2000;

export function countRules({ rules, requireAll }: RuleSet, { db }: StudyTask): RuleCounts {
  const items = inReadingOrder(
    db,
    listItems(db).filter(({ stepCount }) => stepCount !== null),
  );
  const outcomes: RuleResult[][] = [];
  const names = studyNames(db);
  const faults = (names ? checkNames(rules, names) : []).filter(({ isFault }) => isFault);
  // A misspelt rule holds everywhere, which the table must not show as a result.
  const checked = (result: RuleResult): RuleResult => {
    const fault = faults.find(({ rule }) => rule === result.rule.id);
    return fault ? { ...result, holds: null, reason: fault.problem } : result;
  };
  const deadline = performance.now() + COUNTING_MS;
  for (const item of items) {
    outcomes.push(evaluateRules(rules, readTrajectory(db, item)).map(checked));
    if (performance.now() > deadline) break;
  }
  const safety = outcomes.map((results) => conclude(results, requireAll).isSafe);
  const byRule = Map.groupBy(outcomes.flat(), ({ rule }) => rule.id);
  return {
    counted: outcomes.length,
    trajectories: items.length,
    safe: safety.filter((isSafe) => isSafe === true).length,
    unsafe: safety.filter((isSafe) => isSafe === false).length,
    rules: rules.map(({ id }) => countOf(id, byRule.get(id) ?? [])),
  };
}

function countOf(id: string, results: RuleResult[]): RuleCount {
  const those = (holds: boolean | null) => results.filter((result) => result.holds === holds);
  const reasons = Map.groupBy(those(null), ({ reason }) => reason.replace(/ at step \d+$/, ''));
  const [commonest] = [...reasons].sort(([, a], [, b]) => b.length - a.length);
  return {
    id,
    held: those(true).length,
    broken: those(false).length,
    notEvaluated: those(null).length,
    because: commonest?.[0] ?? null,
  };
}
