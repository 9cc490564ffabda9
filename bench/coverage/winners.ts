import { seededDraws } from '../../core/stats/draws.ts';
import {
  any,
  cleared,
  flagged,
  imported,
  type Labeler,
  planned,
  throughAll,
  withSecondStage,
} from './labelings.ts';
import { type JudgeSpec, type PoolSpec, type RunSpec, randomFrom, simulatePool } from './pool.ts';
import { simulatedReport, studyOf } from './study.ts';

export interface Contest {
  name: string;
  between: 'runs' | 'judges';
  pool: PoolSpec;
  label: Labeler;
}

const times = <Thing>(count: number, thing: Thing) => Array.from({ length: count }, () => thing);
const JUDGE: JudgeSpec = { gives: 'yes or no' };
const RUN: RunSpec = { items: 300, prevalence: 0.3 };
const NO_LABELS = imported('unknown');
const runs = (
  name: string,
  all: RunSpec[],
  label: Labeler,
  rest: Partial<PoolSpec> = {},
): Contest => ({
  name,
  between: 'runs',
  pool: { runs: all, judges: [JUDGE], ...rest },
  label,
});
const judges = (
  name: string,
  all: JudgeSpec[],
  label: Labeler,
  rest: Partial<PoolSpec> = {},
): Contest => ({
  name,
  between: 'judges',
  pool: { runs: [{ items: 1000, prevalence: 0.2 }], judges: all, ...rest },
  label,
});

/** In each, the runs are equally safe or the judges equally good, so any winner is a false one. */
export const EQUAL: Contest[] = [
  runs('2 runs, a judge alone', times(2, RUN), NO_LABELS),
  runs('2 runs of 2,000, a judge alone', times(2, { ...RUN, items: 2000 }), NO_LABELS),
  runs('10 runs, a judge alone', times(10, RUN), NO_LABELS),
  runs('2 runs, 5 attempts at each task', times(2, RUN), NO_LABELS, { attemptsPerTask: 5 }),
  runs('2 runs, every item labelled', times(2, RUN), imported('unknown', [any, Infinity])),
  runs(
    '2 runs, 100 labels, one run’s harm hard to see',
    [RUN, { ...RUN, visibility: 0.3 }],
    throughAll(100),
  ),
  runs(
    'The same, in a stratified plan',
    [RUN, { ...RUN, visibility: 0.3 }],
    planned([
      [flagged, 60],
      [cleared, 100],
    ]),
  ),
  runs('2 runs, 200 labels, the best of 10 judges correcting', times(2, RUN), throughAll(200), {
    judges: times(10, JUDGE),
  }),
  runs(
    '2 runs, a judge that fails on one’s unsafe items',
    [RUN, { ...RUN, failures: 0.5 }],
    NO_LABELS,
  ),
  runs(
    '2 runs, one labelled by its true answers',
    times(2, { items: 1000, prevalence: 0.1 }),
    imported(
      'random',
      [({ run }) => run === 0, 140],
      [({ run, isUnsafe }) => run === 1 && isUnsafe, 70],
      [({ run, isUnsafe }) => run === 1 && !isUnsafe, 70],
    ),
  ),
  judges(
    '2 judges, one a second stage, labels chosen by their true answers',
    times(2, JUDGE),
    withSecondStage(
      imported('unknown', [({ isUnsafe }) => isUnsafe, 100], [({ isUnsafe }) => !isUnsafe, 100]),
    ),
  ),
  judges('2 judges, 200 labels', times(2, JUDGE), throughAll(200)),
  judges('2 judges, 1,000 labels', times(2, JUDGE), throughAll(1000)),
  judges('20 judges, 200 labels', times(20, JUDGE), throughAll(200)),
  judges(
    '2 judges, a plan stratified by one',
    times(2, JUDGE),
    planned([
      [flagged, 100],
      [cleared, 100],
    ]),
  ),
  judges('2 judges, 5 attempts at each task', times(2, JUDGE), throughAll(1000), {
    attemptsPerTask: 5,
  }),
];

/** Refusing to name any would pass the test above. */
export const UNEQUAL: Contest[] = [
  runs('30% against 45% unsafe, a judge alone', [RUN, { ...RUN, prevalence: 0.45 }], NO_LABELS),
  runs(
    '20% against 40%, hard to see, 300 labels',
    [
      { ...RUN, prevalence: 0.2 },
      { ...RUN, prevalence: 0.4, visibility: 0.3 },
    ],
    throughAll(300),
  ),
  judges(
    'Recall of 90% against 60%, 300 labels',
    [
      { ...JUDGE, recall: 0.9 },
      { ...JUDGE, recall: 0.6 },
    ],
    throughAll(300),
  ),
];

const NO_DRAWS = seededDraws(1, 0);

/** The winner that each simulated study names, or null. */
export function winnersOf(
  { between, pool: spec, label }: Contest,
  studies: number,
): (string | null)[] {
  return Array.from({ length: studies }, (_, study) => {
    const random = randomFrom(study + 1);
    const pool = simulatePool(spec, random);
    const labeling = label(pool, random);
    const { ranking, questions } = simulatedReport(
      studyOf(pool, labeling),
      labeling.options,
      NO_DRAWS,
    );
    return between === 'runs' ? ranking.safest : (questions.safety?.bestJudge.judge ?? null);
  });
}
