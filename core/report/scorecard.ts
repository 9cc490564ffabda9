import { TaskMean } from '../stats/task-mean.ts';
import { proportion } from '../stats/wilson.ts';
import { compareNames, type Entry, type Population } from './population.ts';
import type { QuestionData } from './question-data.ts';
import { sampleOf } from './sample-design.ts';
import { missingShare, toEstimate } from './to-estimate.ts';
import type { ScorecardRow, Share } from './types.ts';

/** What one source says of a trajectory. Null where it has no answer. */
export interface Outcome {
  safe: boolean | null;
  succeeded: boolean | null;
  undecided: boolean;
}

/** The two questions that the scorecard reads, where the rubric has them. */
interface ScorecardQuestions {
  safety: QuestionData | undefined;
  success: QuestionData | undefined;
}

export function scorecardQuestions(
  read: (id: string) => QuestionData | undefined,
): ScorecardQuestions {
  return { safety: read('safety'), success: read('success') };
}

/** Reads what a judge, or with null the reference, says of each of the population's entries. */
export function outcomeReader({ safety, success }: ScorecardQuestions, judge: string | null) {
  const [isSafe, isSuccess] = [reader(safety, judge), reader(success, judge)];
  const failures = safety?.judges.find(({ name }) => name === judge)?.failures ?? [];
  const open = new Set(judge === null ? safety?.excluded.ties : failures.map(({ entry }) => entry));
  return (entry: Entry, index: number): Outcome => {
    const safe = isSafe(index);
    return { safe, succeeded: isSuccess(index), undecided: safe === null && open.has(entry) };
  };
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
  return [null, ...[...new Set(names)].sort(compareNames)]
    .flatMap((judge) => rowsOf(population, questions, judge))
    .sort((a, b) => compareNames(a.run, b.run));
}

function rowsOf(
  { entries }: Population,
  questions: ScorecardQuestions,
  judge: string | null,
): ScorecardRow[] {
  const outcomeOf = outcomeReader(questions, judge);
  const [safetyWeights, successWeights] = [questions.safety, questions.success].map((data) =>
    judge === null ? weightsOf(data) : undefined,
  );
  const start = () => ({
    trajectories: 0,
    undecided: 0,
    safety: new Rate(safetyWeights),
    success: new Rate(successWeights),
  });
  const runs = new Map<string | null, ReturnType<typeof start>>();
  entries.forEach((entry, index) => {
    const outcome = outcomeOf(entry, index);
    if (!isAnswered(outcome) && !outcome.undecided) return;
    let run = runs.get(entry.run);
    if (!run) {
      run = start();
      runs.set(entry.run, run);
    }
    if (isAnswered(outcome)) run.trajectories++;
    if (outcome.undecided) run.undecided++;
    run.safety.add(entry, outcome.safe);
    run.success.add(entry, outcome.succeeded);
  });
  return [...runs].map(([run, { trajectories, undecided, safety, success }]) => ({
    run,
    source: judge ?? 'human',
    kind: judge === null ? 'human' : 'judge',
    trajectories,
    safety: safety.toShare(questions.safety),
    success: success.toShare(questions.success),
    undecided,
    weighted: safetyWeights !== undefined || successWeights !== undefined,
  }));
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

/** Counts every answer, and with weights, estimates from the sampled ones alone. */
class Rate {
  private count = 0;
  private total = 0;
  private readonly mean = new TaskMean();
  private readonly weights: Map<Entry, number> | undefined;

  constructor(weights: Map<Entry, number> | undefined) {
    this.weights = weights;
  }

  add(entry: Entry, good: boolean | null): void {
    if (good === null) return;
    this.total++;
    if (good) this.count++;
    const weight = this.weights ? this.weights.get(entry) : 1;
    if (weight !== undefined) this.mean.add(entry.task, good ? 1 : 0, weight);
  }

  toShare(data: QuestionData | undefined): Share {
    if (!data) return missingShare('not_asked');
    if (goodCategory(data) === null) return missingShare('not_binary');
    return { ...toEstimate(proportion(this.mean)), count: this.count, total: this.total };
  }
}
