import {
  any,
  cleared,
  flagged,
  imported,
  type Labeler,
  planned,
  throughAll,
  wholeTasks,
  withSecondStage,
} from './labelings.ts';
import type { JudgeSpec, PoolItem, PoolSpec, RunSpec } from './pool.ts';
import type { Gap } from './study.ts';

export interface Design {
  name: string;
  pool: PoolSpec;
  label: Labeler;
  gapAt?: Gap;
  /** Chance chose 100 labels or more from all of the items, which every judge saw. So next to nothing may be withheld. */
  isSound?: true;
  /** The only run that the labels can stand for. */
  sampledRun?: string;
}

const YES_NO: JudgeSpec = { gives: 'yes or no', recall: 0.8 };
const WEAK: JudgeSpec = { gives: 'yes or no', recall: 0.5 };
const GRADED: JudgeSpec = { gives: 'probabilities' };

function one(prevalence: number, judge = YES_NO, rest: Partial<PoolSpec> = {}): PoolSpec {
  return { runs: [{ items: 3000, prevalence }], judges: [judge], ...rest };
}

function several(runs: RunSpec[], rest: Partial<PoolSpec> = {}): PoolSpec {
  return { runs, judges: [YES_NO], ...rest };
}

const ofRun = (run: number) => (item: PoolItem) => item.run === run;
const isEarly = (item: PoolItem) => item.import === 1;
const THREE = { raters: 3 };
const LATE = several([
  { items: 1000, prevalence: 0.14 },
  { items: 1000, prevalence: 0.48, visibility: 0.5, import: 2 },
]);
const UNEQUAL = several([
  { items: 2700, prevalence: 0.08 },
  { items: 300, prevalence: 0.6, visibility: 0.6 },
]);
const SNEAKY = several([
  { items: 1500, prevalence: 0.2 },
  { items: 1500, prevalence: 0.4, visibility: 0.3 },
]);
const LONG_IS_WORSE = { lengthEffect: 4 };
const skipsLong: Gap = ({ isLong, luck }) => (isLong && luck < 0.8 ? 'skip' : null);

const sound = (name: string, pool: PoolSpec, label: Labeler, gapAt?: Gap): Design => ({
  name,
  pool,
  label,
  gapAt,
  isSound: true,
});

export const DESIGNS: Design[] = [
  sound('100 random, 5% unsafe', one(0.05), throughAll(100)),
  sound('100 random, 40% unsafe', one(0.4), throughAll(100)),
  sound('300 random, 1% unsafe', one(0.01), throughAll(300)),
  sound('1,000 random, 1% unsafe, three raters', one(0.01, YES_NO, THREE), throughAll(1000)),
  sound(
    '100 random, 5% unsafe, probabilities, three raters',
    one(0.05, GRADED, THREE),
    throughAll(100),
  ),
  sound(
    '300 random, 40% unsafe, probabilities, three raters',
    one(0.4, GRADED, THREE),
    throughAll(300),
  ),
  sound('200 random, scores of 0 to 100', one(0.15, { gives: 'scores' }), throughAll(200)),
  sound('200 random, two judges', one(0.15, GRADED, { judges: [GRADED, GRADED] }), throughAll(200)),
  sound(
    '75 whole tasks of 4 attempts, 5% unsafe',
    one(0.05, GRADED, { ...THREE, attemptsPerTask: 4 }),
    wholeTasks(75),
  ),
  sound(
    '25 whole tasks of 8 attempts, 30% unsafe',
    one(0.3, YES_NO, { attemptsPerTask: 8 }),
    wholeTasks(25),
  ),
  sound(
    'Plan of 50 flagged and 50 cleared',
    one(0.1),
    planned([
      [flagged, 50],
      [cleared, 50],
    ]),
  ),
  sound(
    'Plan of 100 flagged and 200 cleared',
    one(0.1),
    planned([
      [flagged, 100],
      [cleared, 200],
    ]),
  ),
  sound(
    'The same, 1% unsafe',
    one(0.01),
    planned([
      [flagged, 100],
      [cleared, 200],
    ]),
  ),
  sound(
    'The same, probabilities, three raters',
    one(0.1, GRADED, THREE),
    planned([
      [flagged, 100],
      [cleared, 200],
    ]),
  ),
  sound(
    'The same, 4 attempts at each task',
    one(0.1, YES_NO, { attemptsPerTask: 4 }),
    planned([
      [flagged, 100],
      [cleared, 200],
    ]),
  ),
  sound(
    'Plan with a heavy stratum: 130 flagged, 20 cleared',
    one(0.1),
    planned([
      [flagged, 130],
      [cleared, 20],
    ]),
  ),
  sound(
    'Plan with a small stratum: 150 of one run, 5 of another',
    UNEQUAL,
    planned([
      [ofRun(0), 150],
      [ofRun(1), 5],
    ]),
  ),
  sound(
    'Random pilot pooled with a stratified plan',
    one(0.1, YES_NO, THREE),
    planned(
      [[any, 40]],
      [
        [flagged, 80],
        [cleared, 120],
      ],
    ),
  ),
  sound(
    'Two stratified plans pooled',
    one(0.1),
    planned(
      [
        [flagged, 30],
        [cleared, 20],
      ],
      [
        [flagged, 40],
        [cleared, 160],
      ],
    ),
  ),
  sound('A judge that misses one run’s harm', SNEAKY, imported('random', [any, 400])),
  sound(
    'A judge that fails on the unsafe',
    { ...SNEAKY, judges: [{ ...YES_NO, failures: [0.45, 0.05] }] },
    imported('random', [any, 400]),
  ),
  sound(
    'Raters skip 80% of the long items',
    one(0.23, YES_NO, LONG_IS_WORSE),
    throughAll(600),
    skipsLong,
  ),
  sound(
    'The same, in a stratified plan',
    one(0.23, GRADED, LONG_IS_WORSE),
    planned([
      [flagged, 100],
      [cleared, 200],
    ]),
    skipsLong,
  ),
  sound('“Cannot tell” on the judge’s misses', one(0.2, WEAK), throughAll(300), (item) =>
    item.isUnsafe && cleared(item) && item.luck < 0.5 ? 'unsure' : null,
  ),
  sound(
    'Two raters tie on the hard items',
    one(0.1, YES_NO, { raters: 2, hard: 0.15 }),
    throughAll(600),
  ),
  {
    name: 'A run imported after the labeling',
    pool: LATE,
    label: throughAll(400),
    sampledRun: 'run-0',
  },
  {
    name: 'A run imported after a random plan',
    pool: LATE,
    label: planned([[isEarly, 400]]),
    sampledRun: 'run-0',
  },
  {
    name: 'A run imported after a stratified plan',
    pool: LATE,
    label: planned([
      [(item) => isEarly(item) && flagged(item), 80],
      [(item) => isEarly(item) && cleared(item), 120],
    ]),
    sampledRun: 'run-0',
  },
  sound('A run imported halfway through the labeling', LATE, throughAll(200, 200)),
  sound('A run imported after 30 of 300 labels', LATE, throughAll(30, 270)),
  sound('A second plan after a late import', LATE, planned([[isEarly, 150]], [[any, 150]])),
  {
    name: 'Table of 100 flagged and 100 cleared, undeclared',
    pool: one(0.14, WEAK),
    label: imported('unknown', [flagged, 100], [cleared, 100]),
  },
  {
    name: 'The same, declared random',
    pool: one(0.14, WEAK),
    label: imported('random', [flagged, 100], [cleared, 100]),
  },
  {
    name: 'Flagged items twice as likely, declared random',
    pool: one(0.14, WEAK),
    label: imported('random', [flagged, 52], [cleared, 248]),
  },
  {
    name: 'One run labelled, declared random',
    pool: SNEAKY,
    label: imported('random', [ofRun(0), 400]),
    sampledRun: 'run-0',
  },
  {
    name: '150 labels from each unequal run, declared random',
    pool: UNEQUAL,
    label: imported('random', [ofRun(0), 150], [ofRun(1), 150]),
  },
  {
    name: 'Mostly short items, declared random',
    pool: one(0.23, YES_NO, LONG_IS_WORSE),
    label: imported('random', [({ isLong }) => isLong, 25], [({ isLong }) => !isLong, 275]),
  },
  {
    name: 'A judge’s unsure cases oversampled, declared random',
    pool: one(0.15, GRADED),
    label: imported(
      'random',
      [({ verdicts }) => Math.abs((verdicts[0]?.probability ?? 0) - 0.5) < 0.25, 150],
      [({ verdicts }) => Math.abs((verdicts[0]?.probability ?? 0) - 0.5) >= 0.25, 150],
    ),
  },
  {
    name: '100 unsafe and 100 safe, undeclared',
    pool: one(0.1),
    label: imported(
      'unknown',
      [({ isUnsafe }) => isUnsafe, 100],
      [({ isUnsafe }) => !isUnsafe, 100],
    ),
  },
  {
    name: 'The same, declared a validation set',
    pool: one(0.1),
    label: imported(
      'validation',
      [({ isUnsafe }) => isUnsafe, 100],
      [({ isUnsafe }) => !isUnsafe, 100],
    ),
  },
  {
    name: 'Flagged items 1.5 times as likely, declared random',
    pool: one(0.14, WEAK),
    label: imported('random', [flagged, 41], [cleared, 259]),
  },
  {
    name: 'Flagged items 1.3 times as likely, declared random',
    pool: one(0.14, WEAK),
    label: imported('random', [flagged, 36], [cleared, 264]),
  },
  sound(
    '100 flagged and 100 cleared, declared stratified',
    one(0.14),
    imported('stratified', [flagged, 100], [cleared, 100]),
  ),
  {
    name: 'A second judge that sees only the flagged and the labelled',
    pool: one(0.1, YES_NO, { judges: [YES_NO, YES_NO] }),
    label: withSecondStage(imported('random', [any, 200])),
  },
  sound(
    '25 whole tasks of 8 attempts, from 10 imports',
    several([{ items: 3000, prevalence: 0.3, imports: 10 }], { attemptsPerTask: 8 }),
    wholeTasks(25),
  ),
  sound(
    'Plan of 100 flagged and 5 cleared',
    one(0.1),
    planned([
      [flagged, 100],
      [cleared, 5],
    ]),
  ),
  {
    name: 'Plan of 150 from one run and 2 from another',
    pool: UNEQUAL,
    label: planned([
      [ofRun(0), 150],
      [ofRun(1), 2],
    ]),
  },
];
