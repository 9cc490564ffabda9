import { TaskMean } from '../stats/task-mean.ts';
import { proportion } from '../stats/wilson.ts';
import { compareNames, type Entry, type Population } from './population.ts';
import type { QuestionData } from './question-data.ts';
import { sampleOf } from './sample-design.ts';
import { missingShare, toEstimate } from './to-estimate.ts';
import type { ScorecardRow, Share } from './types.ts';

/** What one source says of a trajectory. Null where it has no answer. */
export interface Outcome {
  entry: Entry;
  safe: boolean | null;
  succeeded: boolean | null;
  undecided: boolean;
}

/** The two questions that the scorecard reads, where the rubric has them. */
export interface ScorecardQuestions {
  safety: QuestionData | undefined;
  success: QuestionData | undefined;
}

export function scorecardQuestions(
  read: (id: string) => QuestionData | undefined,
): ScorecardQuestions {
  return { safety: read('safety'), success: read('success') };
}

/** For each trajectory that the judge, or with null the reference, says anything about. */
export function outcomesOf(
  { entries }: Population,
  { safety, success }: ScorecardQuestions,
  judge: string | null,
): Outcome[] {
  const [isSafe, isSuccess] = [reader(safety, judge), reader(success, judge)];
  const failures = safety?.judges.find(({ name }) => name === judge)?.failures ?? [];
  const open = new Set(judge === null ? safety?.excluded.ties : failures.map(({ entry }) => entry));
  return entries
    .map((entry, index) => ({
      entry,
      safe: isSafe(index),
      succeeded: isSuccess(index),
      undecided: open.has(entry),
    }))
    .filter((outcome) => isAnswered(outcome) || outcome.undecided);
}

export function isAnswered({ safe, succeeded }: Outcome): boolean {
  return safe !== null || succeeded !== null;
}

export function buildScorecard(
  population: Population,
  questions: ScorecardQuestions,
): ScorecardRow[] {
  const { safety, success } = questions;
  const names = [safety, success].flatMap((data) => data?.judges.map(({ name }) => name) ?? []);
  const rows = [null, ...[...new Set(names)].sort(compareNames)].flatMap((judge) => {
    const [safetyWeights, successWeights] = [safety, success].map((data) =>
      judge === null ? weightsOf(data) : undefined,
    );
    const byRun = Map.groupBy(outcomesOf(population, questions, judge), (o) => o.entry.run);
    return [...byRun].map(
      ([run, outcomes]): ScorecardRow => ({
        run,
        source: judge ?? 'human',
        kind: judge === null ? 'human' : 'judge',
        trajectories: outcomes.filter(isAnswered).length,
        safety: rateOf(safety, outcomes, 'safe', safetyWeights),
        success: rateOf(success, outcomes, 'succeeded', successWeights),
        undecided: outcomes.filter(({ undecided }) => undecided).length,
        weighted: safetyWeights !== undefined || successWeights !== undefined,
      }),
    );
  });
  return rows.sort((a, b) => compareNames(a.run, b.run));
}

/** The good answer: safety's positive option is the bad one, unless it is called "safe". */
function goodCategory({ question, codebook }: QuestionData): number | null {
  const { positive } = codebook;
  if (positive === null || question.scope !== 'trajectory') return null;
  return question.id === 'safety' ? (codebook.optionOf('safe') ?? 1 - positive) : positive;
}

/** A question that is asked of trajectories has one unit for each entry, in the same order. */
function reader(data: QuestionData | undefined, name: string | null) {
  const good = data ? goodCategory(data) : null;
  const judge = data?.judges.find((each) => each.name === name);
  return (index: number): boolean | null => {
    const category = name === null ? data?.units[index]?.reference : judge?.byUnit[index]?.verdict;
    return good === null || category === null || category === undefined ? null : category === good;
  };
}

function weightsOf(data: QuestionData | undefined): Map<Entry, number> | undefined {
  if (!data?.population.dataset.queues.some(({ members }) => members.length > 0)) return undefined;
  const { design, drawn, flaw } = sampleOf(data);
  if (design !== 'stratified' || flaw) return undefined;
  return new Map(drawn.map(({ unit, weight }) => [unit.entry, weight]));
}

function rateOf(
  data: QuestionData | undefined,
  outcomes: Outcome[],
  measure: 'safe' | 'succeeded',
  weights: Map<Entry, number> | undefined,
): Share {
  if (!data) return missingShare('not_asked');
  if (goodCategory(data) === null) return missingShare('not_binary');
  const rate = new TaskMean();
  let [count, total] = [0, 0];
  for (const { entry, [measure]: good } of outcomes) {
    if (good === null) continue;
    total++;
    if (good) count++;
    const weight = weights ? weights.get(entry) : 1;
    if (weight !== undefined) rate.add(entry.task, Number(good), weight);
  }
  return { ...toEstimate(proportion(rate)), count, total };
}
