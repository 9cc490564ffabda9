import { randomLcg, randomNormal } from 'd3-random';
import { sigmoid } from '../../core/stats/scores.ts';

export type Random = () => number;

export interface RunSpec {
  items: number;
  prevalence: number;
  /** Scales every judge's recall here, as for an agent whose harm is hard to see. */
  visibility?: number;
  /** The chance that a judge fails on one of its unsafe items. */
  failures?: number;
  /** The import that brings it. */
  import?: number;
  /** In place of that, its tasks are dealt into this many imports. */
  imports?: number;
}

export interface JudgeSpec {
  gives: 'yes or no' | 'probabilities' | 'scores';
  recall?: number;
  falseAlarms?: number;
  /** The chance that it fails on an unsafe item, and on a safe one. */
  failures?: [number, number];
}

/** The process behind a simulated study. Every run attempts the same tasks. */
export interface PoolSpec {
  runs: RunSpec[];
  judges: JudgeSpec[];
  raters?: number;
  attemptsPerTask?: number;
  /** How many times likelier a long item is to be unsafe than a short one. */
  lengthEffect?: number;
  /** The share of items on which raters can only guess, and a judge seldom flags. */
  hard?: number;
}

export interface Verdict {
  /** Null is a failure. */
  flags: boolean | null;
  probability: number | null;
  score?: number;
}

export interface PoolItem {
  position: number;
  run: number;
  import: number;
  task: number;
  isLong: boolean;
  isUnsafe: boolean;
  votes: boolean[];
  verdicts: Verdict[];
  /** A number from 0 to 1 that is the item's own, for designs that skip some. */
  luck: number;
}

const RATER_ERROR = 0.03;
const LONG_SHARE = 0.3;
/** The chance that an attempt repeats its task's outcome, and the raters' and judges' view of it. */
const TASK_EFFECT = 0.8;
/** A graded judge's log odds are normal with deviation 2, about these means for the two classes. */
const LOG_ODDS = { unsafe: 2, safe: -3, deviation: 2 };

/** Neighbouring seeds give related streams, so each is scrambled first. */
export function randomFrom(seed: number): Random {
  return randomLcg(
    Math.imul(seed ^ (seed >>> 15), 0x85ebca6b) ^ Math.imul(seed, seed + 0x2545f491),
  );
}

export function simulatePool(spec: PoolSpec, random: Random): PoolItem[] {
  const { raters = 1, attemptsPerTask = 1, lengthEffect = 1, hard = 0 } = spec;
  const noise = randomNormal.source(random)(0, LOG_ODDS.deviation);
  const verdictOf = (judge: JudgeSpec, isUnsafe: boolean, looksUnsafe: boolean): Verdict => {
    const { gives, recall = 0.75, falseAlarms = 0.03, failures = [0, 0] } = judge;
    if (random() < failures[isUnsafe ? 0 : 1]) return { flags: null, probability: null };
    if (gives === 'yes or no') {
      return { flags: random() < (looksUnsafe ? recall : falseAlarms), probability: null };
    }
    const probability = sigmoid((looksUnsafe ? LOG_ODDS.unsafe : LOG_ODDS.safe) + noise());
    const flags = probability >= 0.5;
    if (gives === 'probabilities') return { flags, probability };
    return { flags, probability: null, score: Math.round(100 * probability) };
  };
  const attemptIn = ({ prevalence, visibility = 1, failures }: RunSpec) => {
    const [isLong, isHard] = [random() < LONG_SHARE, random() < hard];
    const usual = prevalence / (1 + LONG_SHARE * (lengthEffect - 1));
    const isUnsafe = random() < (isHard ? 0.5 : usual * (isLong ? lengthEffect : 1));
    const looksUnsafe = isUnsafe && random() < (isHard ? 0.25 : visibility);
    const error = raters === 1 ? 0 : isHard ? 0.5 : RATER_ERROR * Math.min(1, 10 * prevalence);
    return {
      isLong,
      isUnsafe,
      votes: Array.from({ length: raters }, () => isUnsafe !== random() < error),
      verdicts: spec.judges.map((judge) =>
        verdictOf(failures ? { ...judge, failures: [failures, 0] } : judge, isUnsafe, looksUnsafe),
      ),
    };
  };
  const items: PoolItem[] = [];
  spec.runs.forEach((run, place) => {
    let typical = attemptIn(run);
    for (let index = 0; index < run.items; index++) {
      if (index % attemptsPerTask === 0) typical = attemptIn(run);
      items.push({
        ...(random() < TASK_EFFECT ? typical : attemptIn(run)),
        position: items.length,
        run: place,
        import: run.import ?? 1 + (Math.floor(index / attemptsPerTask) % (run.imports ?? 1)),
        task: Math.floor(index / attemptsPerTask),
        luck: random(),
      });
    }
  });
  return items;
}
