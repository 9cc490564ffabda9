import type {
  RecalibratedJudge,
  RecalibrationChoice,
  RecalibrationCurve,
} from '../../judges/recalibrated/definition.ts';
import { isotonicKnots } from '../../stats/isotonic.ts';
import { plattLine } from '../../stats/platt.ts';
import { isReason, type Maybe } from '../../stats/reasons.ts';
import { type Levels, levelsOutside } from '../../stats/scores.ts';
import { judgeNamed } from '../data/look-up.ts';
import type { QuestionData } from '../data/question-data.ts';
import type { DatasetItem } from '../dataset.ts';
import type { RecalibrationMethod } from '../options.ts';
import { foldsByTask, gradedOf, rankedOf, scoreRangeOf } from './calibration.ts';

type Settings = Pick<RecalibratedJudge, 'reads' | 'fit' | 'threshold'>;

function fitCurve(
  levels: Levels,
  method: RecalibrationMethod,
  reads: Settings['reads'],
): Maybe<RecalibrationCurve> {
  if (method === 'isotonic') return isotonicKnots(levels);
  const line = plattLine(levels);
  if (isReason(line) || reads === 'probability') return line;
  // Scores were rescaled linearly for the fit. The saved line takes them as the judge gives them.
  const [atZero, atOne] = [levels.logitOf(0), levels.logitOf(1)];
  return { intercept: line.intercept + line.slope * atZero, slope: line.slope * (atOne - atZero) };
}

/** The settings of a new judge. A fit has the folds on which the report scored that method. */
export function fitRecalibration(
  data: QuestionData,
  judge: string,
  choice: RecalibrationChoice,
  hashTask: (item: DatasetItem) => string,
): Maybe<Settings> {
  const { marked } = judgeNamed(data, judge);
  const ranked = rankedOf(data, marked);
  if (isReason(ranked)) return ranked;
  const reads = scoreRangeOf(marked) ? 'score' : 'probability';
  if (typeof choice === 'object') return { reads, fit: null, threshold: choice.threshold };

  const { folds: count, itemFolds } = foldsByTask(ranked);
  if (count < 2) return 'too_few_items';
  const curve = fitCurve(ranked.levels, choice, reads);
  if (isReason(curve)) return curve;
  const graded = gradedOf(marked);
  const folds = [];
  for (let fold = 0; fold < count; fold++) {
    const fitToOthers = fitCurve(levelsOutside(ranked, itemFolds, fold), choice, reads);
    if (isReason(fitToOthers)) return fitToOthers;
    const own = graded.filter((_, index) => itemFolds[index] === fold);
    const tasks = new Set(own.map(({ unit }) => hashTask(unit.entry.item)));
    folds.push({ tasks: [...tasks], curve: fitToOthers });
  }
  return { reads, fit: { method: choice, labels: graded.length, curve, folds }, threshold: 0.5 };
}
