import { isReason, type Maybe } from '../../stats/reasons.ts';
import type { Entry, Population } from '../population.ts';
import { isOpen, type QuestionData } from '../question-data.ts';
import { predictorOf, whyNoCorrection } from '../true-rate.ts';
import { goodCategory, judgeOf, type Readings } from './readings.ts';
import type { RunLabels } from './run-labels.ts';
import type { Run } from './runs.ts';

export interface LabelledRun {
  run: Run;
  /** On safety. */
  labels: RunLabels | null;
}

/** What is known of one attempt's safety. */
export interface Outcome {
  /** A judge's chance that it is safe. */
  prediction: number;
  /** How many attempts it stands for. It is 0 outside the labelled sample. */
  weight: number;
  /** Null where that answer is missing, or it is outside the sample. */
  isSafe: boolean | null;
  isUnfinished: boolean;
}

/** A run, ready to be compared with another on any of its cases. */
export interface Entrant {
  run: Run;
  byCase: Map<number, Outcome[]>;
}

function entrantOf(run: Run, outcomes: [Entry, Omit<Outcome, 'isUnfinished'>][]): Entrant {
  const byCase = new Map<number, Outcome[]>();
  for (const [{ task, item }, known] of outcomes) {
    const outcome = { ...known, isUnfinished: item.ending === 'early' || item.ending === 'error' };
    if (!byCase.get(task)?.push(outcome)) byCase.set(task, [outcome]);
  }
  return { run, byCase };
}

/** By a judge's own answers, on the attempts that it was asked about. */
export function byVerdicts({ entries }: Population, run: Run, readings: Readings): Entrant {
  return entrantOf(
    run,
    run.members.flatMap((index) => {
      const [entry, isSafe] = [entries[index], readings.safety(index)];
      if (!entry || (isSafe === null && !readings.isUndecided(index))) return [];
      return [[entry, { prediction: 0, weight: 1, isSafe }]];
    }),
  );
}

/** By the run's labels, and by the judge's verdicts on the rest if it has one. */
export function byLabels({ run, labels }: LabelledRun, judgeName: string | null): Maybe<Entrant> {
  if (!labels) return 'unlabelled_run';
  const { data, sample } = labels;
  if (sample.flaw) return sample.flaw === 'no_data' ? 'unlabelled_run' : sample.flaw;
  if (sample.design === 'validation') return 'unpaired_labels';
  const good = goodCategory(data);
  const judge = judgeOf(data, judgeName);
  const predict = judge ? predictorOf(data, judge, data.codebook.positive) : () => 0;
  const weights = new Map(
    sample.reached.map(({ unit, inclusion }) => [unit, inclusion?.weight ?? 1]),
  );
  return entrantOf(
    run,
    data.units.map((unit) => [
      unit.entry,
      {
        prediction: good === data.codebook.positive ? predict(unit) : 1 - predict(unit),
        weight: weights.get(unit) ?? 0,
        isSafe: weights.has(unit) && !isOpen(unit) ? unit.reference === good : null,
      },
    ]),
  );
}

/** Whether the run's labels can correct this judge, or have no need to. */
export function canCorrect({ labels }: LabelledRun, name: string): boolean {
  const judge = judgeOf(labels?.data, name);
  if (!labels || !judge) return false;
  return labels.sample.design === 'census' || !whyNoCorrection(labels.data, labels.sample, judge);
}

/** The first judge that will do for every run, never the one with the most telling result. */
export function correctingJudge({ judges }: QuestionData, runs: LabelledRun[]): string | null {
  if (runs.every(({ labels }) => labels?.sample.design === 'census')) return null;
  return judges.find(({ name }) => runs.every((run) => canCorrect(run, name)))?.name ?? null;
}

export function allOf(entrants: Maybe<Entrant>[]): Maybe<Entrant[]> {
  return entrants.find(isReason) ?? entrants.filter((each): each is Entrant => !isReason(each));
}
