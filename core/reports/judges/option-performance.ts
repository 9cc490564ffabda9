import { classify } from '../../stats/classification.ts';
import { CrossTable } from '../../stats/cross-table.ts';
import { holds, type JudgeData, lacksReference, type QuestionData } from '../data/question-data.ts';
import { withBounds } from '../estimates/bounds.ts';
import { leadingIn } from '../estimates/extreme-answers.ts';
import { toEstimate, toShare } from '../estimates/to-estimate.ts';
import { gapsOf } from './judge-gaps.ts';
import type { OptionPerformance } from './types.ts';

function performanceIn(table: CrossTable, isOption: (category: number) => boolean) {
  const { confusion, precision, recall, specificity, f1 } = classify(table, isOption);
  return {
    confusion,
    precision: toShare(precision),
    recall: toShare(recall),
    specificity: toShare(specificity),
    f1: toEstimate(f1),
  };
}

/** Each option against all the others. */
export function optionPerformance(data: QuestionData, table: CrossTable): OptionPerformance[] {
  return data.codebook.options.map((option, position) => ({
    option,
    ...performanceIn(table, (category) => holds(data, category, position)),
  }));
}

/**
 * With more than two options, no single way of filling the missing answers is the worst for every
 * option. So each option is bounded as a separate yes-or-no question.
 */
export function withOptionBounds(
  data: QuestionData,
  judge: JudgeData,
  options: OptionPerformance[],
): OptionPerformance[] {
  const failed = gapsOf(data, judge);
  const asked = data.units.filter(
    (unit) => unit.reachedBy.length > 0 && (judge.byUnit[unit.index] || failed.has(unit)),
  );
  const isAnyMissing = asked.some((unit) => lacksReference(unit) || failed.has(unit));
  if (data.codebook.positive !== null || !isAnyMissing) return options;
  return options.map((own, position) => {
    /**
     * `ifFailed` is the reference to assume for a failure that has no reference, or null to leave
     * failures out.
     */
    const filled = (isRight: boolean, ifFailed: boolean | null) => {
      const table = new CrossTable(2);
      for (const unit of asked) {
        const answer = judge.byUnit[unit.index];
        if (!answer && ifFailed === null) continue;
        const said = answer && holds(data, answer.verdict, position);
        const wanted = said === undefined ? ifFailed === true : said === isRight;
        const possible = (
          unit.reference === null ? leadingIn(data, unit.panel) : [unit.reference]
        ).map((category) => holds(data, category, position));
        const truth = possible.length === 0 || possible.includes(wanted) ? wanted : !wanted;
        table.add(unit, Number(truth), Number(said ?? truth === isRight));
      }
      return { ...own, ...performanceIn(table, (category) => category === 1) };
    };
    const both = (ifFailed: boolean | null) =>
      [false, true].map((isRight) => filled(isRight, ifFailed));
    return withBounds(own, { inInterval: both(null), boundsOnly: [...both(false), ...both(true)] });
  });
}
