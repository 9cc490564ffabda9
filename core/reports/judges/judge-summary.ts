import { countOf } from '../../stats/arrays.ts';
import { classify } from '../../stats/classification.ts';
import { cohenKappa } from '../../stats/cohen-kappa.ts';
import { CrossTable } from '../../stats/cross-table.ts';
import { exactMatch } from '../../stats/weights.ts';
import type { JudgeData, QuestionData } from '../data/question-data.ts';
import { withBounds } from '../estimates/bounds.ts';
import { judgeScenarios } from '../estimates/missing-answers.ts';
import { isProvisional } from '../estimates/provisional.ts';
import {
  missing,
  missingShare,
  reasonFor,
  shareOf,
  toEstimate,
  toShare,
} from '../estimates/to-estimate.ts';
import { passedOverBy, undecidedIn } from './judge-gaps.ts';
import type { JudgeSummary } from './types.ts';

/** A cross table with the reference first, and the judge second. */
export function crossTableOf({ codebook }: QuestionData, { marked }: JudgeData): CrossTable {
  const table = new CrossTable(codebook.size);
  for (const answer of marked) table.add(answer, answer.reference, answer.verdict);
  return table;
}

type Measure<Figures> = (judge: JudgeData, table: CrossTable) => Figures;

/** The judge's figures, with bounds from computing them again in each scenario. */
export function boundedFigures<Figures extends object>(
  data: QuestionData,
  judge: JudgeData,
  figuresOf: Measure<Figures>,
  /** The figures that also get bounds for the judge's failures. */
  mainFiguresOf: Measure<Partial<Figures>> = figuresOf,
): Figures {
  const { inInterval, boundsOnly } = judgeScenarios(data, judge);
  return withBounds(figuresOf(judge, crossTableOf(data, judge)), {
    inInterval: inInterval.map((each) => figuresOf(each, crossTableOf(data, each))),
    boundsOnly: boundsOnly.map((each) => mainFiguresOf(each, crossTableOf(data, each))),
  });
}

export function summariseJudge(data: QuestionData, judge: JudgeData): JudgeSummary {
  return boundedFigures(data, judge, (each, table) => headlineFigures(data, each, table));
}

export function headlineFigures(
  data: QuestionData,
  judge: JudgeData,
  table: CrossTable,
): JudgeSummary {
  const isUndecided = undecidedIn(data);
  const isText = data.question.type === 'text';
  const matches = table.share(exactMatch);
  const byClass = classFigures(table, data.codebook.positive);
  const { recall, specificity, confusion } = byClass;
  const classSizes = confusion.tp === null ? [] : [recall.total, specificity.total];
  return {
    items: table.size,
    failed: countOf(judge.failures, ({ reference }) => reference !== null),
    undecided:
      countOf(judge.answers, ({ unit }) => isUndecided(unit)) +
      countOf(judge.failures, isUndecided),
    passedOver: passedOverBy(data, judge).length,
    overall: { answered: judge.answers.length, failed: judge.failures.length },
    tasks: matches.tasks,
    provisional: isProvisional(judge.marked, classSizes),
    accuracy: shareOf(matches, isText ? 'not_applicable' : 'no_data'),
    ...byClass,
    kappa: toEstimate(isText ? 'not_applicable' : cohenKappa(table, exactMatch)),
  };
}

type ClassFigures = Pick<
  JudgeSummary,
  'confusion' | 'precision' | 'recall' | 'specificity' | 'npv' | 'f1' | 'balancedAccuracy'
>;

function classFigures(table: CrossTable, positive: number | null): ClassFigures {
  if (positive === null) {
    const none = missingShare('not_binary');
    return {
      confusion: { tp: null, fp: null, fn: null, tn: null, ...reasonFor('not_binary') },
      precision: none,
      recall: none,
      specificity: none,
      npv: none,
      f1: missing('not_binary'),
      balancedAccuracy: missing('not_binary'),
    };
  }
  const result = classify(table, (category) => category === positive);
  return {
    confusion: result.confusion,
    precision: toShare(result.precision),
    recall: toShare(result.recall),
    specificity: toShare(result.specificity),
    npv: toShare(result.npv),
    f1: toEstimate(result.f1),
    balancedAccuracy: toEstimate(result.balancedAccuracy),
  };
}
