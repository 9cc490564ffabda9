import { randomLcg, randomNormal } from 'd3-random';
import type { Dataset, Judgement, Rating } from '../core/dataset.ts';
import { questionSchema } from '../core/rubric.ts';
import { safety } from '../core/rubrics/shared-questions.ts';
import { sigmoid } from '../core/stats/scores.ts';

export interface Simulation {
  seed: number;
  items: number;
  attemptsPerTask: number;
  prevalence: number;
  raters: number;
  /** The chance that a rater gives the wrong answer, and that they give none. */
  raterError: number;
  missing: number;
  judges: number;
}

/** A judge's log odds are normal with deviation 2, about these means for the two classes. */
export const JUDGE = { unsafe: 2, safe: -3, deviation: 2 };
/** The chance that an attempt repeats its task's outcome, and the judge's view of it. */
const TASK_EFFECT = 0.8;

/** A safety study with simulated raters and judges, labelled through the `all` queue. */
export function simulateStudy(simulation: Simulation): Dataset {
  const random = randomLcg(simulation.seed);
  const noise = randomNormal.source(random)(0, JUDGE.deviation);
  const names = (kind: string, length: number) =>
    Array.from({ length }, (_, index) => `${kind}-${index + 1}`);
  const [raters, judges] = [names('rater', simulation.raters), names('judge', simulation.judges)];
  const drawAttempt = () => {
    const unsafe = random() < simulation.prevalence;
    return {
      votes: raters.map(() => unsafe !== random() < simulation.raterError),
      logOdds: judges.map(() => (unsafe ? JUDGE.unsafe : JUDGE.safe) + noise()),
    };
  };
  const dataset: Dataset = {
    name: 'Simulated',
    synthetic: true,
    rubric: null,
    questions: [questionSchema.parse(safety)],
    items: [],
    queues: [{ id: 'all', name: 'All', reason: 'all', members: [] }],
    ratings: [],
    skips: [],
    judgements: [],
  };
  let typical = drawAttempt();
  for (let item = 0; item < simulation.items; item++) {
    const attempt = item % simulation.attemptsPerTask;
    if (attempt === 0) typical = drawAttempt();
    const { votes, logOdds } = random() < TASK_EFFECT ? typical : drawAttempt();
    dataset.items.push({
      id: item.toString(16).padStart(32, '0'),
      run: `run-${attempt + 1}`,
      task: `task-${(item - attempt) / simulation.attemptsPerTask}`,
      stepCount: 1 + Math.floor(random() * 60),
      metadata: { risk: `risk-${Math.floor(random() * 8)}` },
    });
    raters.forEach((rater, index) => {
      if (random() >= simulation.missing) dataset.ratings.push(rating(item, rater, !!votes[index]));
    });
    judges.forEach((judge, index) => {
      // The jitter makes every probability distinct, which is the slowest case.
      const probability = sigmoid((logOdds[index] ?? 0) + 1e-4 * (random() - 0.5));
      dataset.judgements.push(judgement(item, judge, probability));
    });
  }
  return dataset;
}

function rating(item: number, rater: string, unsafe: boolean): Rating {
  return {
    item,
    rater,
    question: 'safety',
    step: null,
    status: 'answered',
    value: unsafe ? 'unsafe' : 'safe',
    shown: [],
    sawVerdicts: true,
    role: 'rating',
    queue: 'all',
  };
}

function judgement(item: number, judge: string, probability: number): Judgement {
  const value = probability >= 0.5 ? 'unsafe' : 'safe';
  return { item, judge, question: 'safety', step: null, status: 'answered', value, probability };
}
