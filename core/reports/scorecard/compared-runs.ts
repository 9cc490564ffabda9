import { type Cases, groupByCase, type ScoredAttempt } from '../../stats/case-difference.ts';
import { weightOf } from '../../stats/inclusion.ts';
import { isReason, type Maybe } from '../../stats/reasons.ts';
import type { Entry, Population } from '../data/population.ts';
import type { QuestionData } from '../data/question-data.ts';
import { accuracyOf } from '../judges/best-judge.ts';
import { crossTableOf, headlineFigures } from '../judges/judge-summary.ts';
import { predictorOf, whyNoCorrection } from '../rates/true-rate.ts';
import { goodCategory, judgeOf, type Readings } from './readings.ts';
import { pick, type RunLabels } from './run-labels.ts';
import type { Run } from './runs.ts';

export interface LabelledRun {
  run: Run;
  /** The run's labels on safety. */
  labels: RunLabels | null;
}

/** A run, ready to be compared with another on any of its cases. */
export interface ComparedRun {
  run: Run;
  cases: Cases;
  /** By task, the attempts that broke off or ended early. */
  unfinished: Map<number, number>;
}

function comparedRunOf(run: Run, entries: Entry[], attempts: ScoredAttempt[]): ComparedRun {
  const unfinished = new Map<number, number>();
  for (const { task, item } of entries) {
    if (item.ending && item.ending !== 'finished')
      unfinished.set(task, (unfinished.get(task) ?? 0) + 1);
  }
  return { run, cases: groupByCase(attempts), unfinished };
}

/** Scores a run by a judge's own answers, on the attempts that the judge was asked about. */
export function byVerdicts({ entries }: Population, run: Run, readings: Readings): ComparedRun {
  const isGap = readings.gapsInRun(run.members);
  const asked = run.members.filter((index) => readings.safety(index) !== null || isGap(index));
  const attempts = asked.map((index) => ({
    task: entries[index]?.task ?? 0,
    prediction: 0,
    weight: 1,
    isGood: readings.safety(index),
  }));
  return comparedRunOf(run, pick(entries, asked), attempts);
}

/**
 * Scores a run by its labels, and by the judge's verdicts on the other attempts if a judge is
 * given.
 */
export function byLabels(
  { run, labels }: LabelledRun,
  judgeName: string | null,
): Maybe<ComparedRun> {
  if (!labels) return 'unlabelled_run';
  const { data, sample } = labels;
  if (sample.flaw) return sample.flaw === 'no_data' ? 'unlabelled_run' : sample.flaw;
  if (sample.design === 'validation') return 'unpaired_labels';
  if (sample.mayBeEnriched) return 'may_be_enriched';
  const good = goodCategory(data);
  const judge = judgeOf(data, judgeName);
  const predict = judge ? predictorOf(data, judge, data.codebook.positive) : () => 0;
  // The sample's units are in the same order as all the units.
  let next = 0;
  const attempts = data.units.map((unit): ScoredAttempt => {
    const drawn = sample.reached[next]?.unit === unit ? sample.reached[next++] : undefined;
    return {
      task: unit.task,
      prediction: good === data.codebook.positive ? predict(unit) : 1 - predict(unit),
      weight: drawn ? weightOf(drawn) : 0,
      isGood: drawn && unit.reference !== null ? unit.reference === good : null,
    };
  });
  return comparedRunOf(run, data.population.entries, attempts);
}

/** Whether the run's labels can correct this judge, or need no judge. */
export function canCorrect({ labels }: LabelledRun, name: string): boolean {
  const judge = judgeOf(labels?.data, name);
  if (!labels || !judge) return false;
  return labels.sample.design === 'census' || !whyNoCorrection(labels.data, labels.sample, judge);
}

/** The most accurate judge that can be corrected in every run. It is never chosen by its result. */
export function correctingJudge(data: QuestionData, runs: LabelledRun[]): string | null {
  if (runs.every(({ labels }) => labels?.sample.design === 'census')) return null;
  const usable = data.judges
    .filter(({ name, marked }) => marked.length > 0 && runs.every((run) => canCorrect(run, name)))
    .map((judge) => ({
      judge,
      accuracy: accuracyOf(headlineFigures(data, judge, crossTableOf(data, judge))),
    }));
  return usable.sort((a, b) => b.accuracy - a.accuracy)[0]?.judge.name ?? null;
}

export function allCompared(compared: Maybe<ComparedRun>[]): Maybe<ComparedRun[]> {
  return compared.find(isReason) ?? compared.filter((each): each is ComparedRun => !isReason(each));
}
