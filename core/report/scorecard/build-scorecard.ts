import { countOf } from '../../stats/arrays.ts';
import type { Inclusion } from '../../stats/inclusion.ts';
import { TaskMean } from '../../stats/task-mean.ts';
import { proportion } from '../../stats/wilson.ts';
import { compareNames, type Entry, type Population } from '../population.ts';
import type { QuestionData } from '../question-data.ts';
import { sampleOf } from '../sample-design.ts';
import { missingShare, toEstimate } from '../to-estimate.ts';
import {
  MAX_COMPARED_RUNS,
  type Phase,
  type Reading,
  type Report,
  type RunComparison,
  type ScorecardRow,
  type Scores,
  type Share,
} from '../types.ts';
import { correctorsFor } from './corrected.ts';
import { attemptsOf, compareRuns } from './paired.ts';
import {
  goodCategory,
  type Questions,
  RATED,
  type Reader,
  Readings,
  type Source,
} from './readings.ts';
import { type Run, runsOf } from './runs.ts';
import { slicer } from './slices.ts';

type Rated = (typeof RATED)[number];
type Weights = Map<Entry, Inclusion | undefined> | undefined;

/** A source, ready to score any run. */
interface Scorer {
  source: Source;
  readings: Readings;
  weights: Record<Rated, Weights>;
}

const byQuestion = <Part>(of: (id: Rated) => Part): Record<Rated, Part> => ({
  safety: of('safety'),
  success: of('success'),
  helpfulness: of('helpfulness'),
});

const named = (source: Source) =>
  ({ source: source ?? 'human', kind: source === null ? 'human' : 'judge' }) as const;

export function buildScorecard(
  population: Population,
  questions: Questions,
): Pick<Report, 'scorecard' | 'runComparisons'> {
  const judges = RATED.flatMap((id) => questions(id)?.judges.map(({ name }) => name) ?? []);
  const scorers = [null, ...[...new Set(judges)].sort(compareNames)].map((source) => ({
    source,
    readings: new Readings(population, questions, source),
    weights: byQuestion((id) => (source === null ? weightsOf(questions(id)) : undefined)),
  }));
  const runs = runsOf(population);
  const slicesOf = slicer(population);
  const scorecard = runs.flatMap(({ members, ...key }) => {
    const slices = slicesOf(members);
    const correctors = byQuestion((id) => correctorsFor(questions(id), members));
    return scorers.flatMap((scorer): ScorecardRow[] => {
      const { source, readings, weights } = scorer;
      const { read, successFrom } = readings.forRun(members);
      const scoresOf = (some: number[]): Scores => ({
        ...scores(population, questions, scorer, read, some),
        corrected: byQuestion((id) => (source === null ? null : correctors[id](source)(some))),
      });
      const total = scoresOf(members);
      if (isEmpty(total)) return [];
      return [
        {
          ...key,
          ...named(source),
          ...total,
          weighted: RATED.some((id) => weights[id] !== undefined),
          successFrom,
          slices: slices
            .map(({ by, name, place, members }) => ({ by, name, place, ...scoresOf(members) }))
            .filter((slice) => !isEmpty(slice)),
        },
      ];
    });
  });
  return {
    scorecard,
    runComparisons: scorers.flatMap((scorer) => comparisonsBy(scorer, population, runs)),
  };
}

function isEmpty({ trajectories, undecided, helpfulness }: Scores): boolean {
  return trajectories + undecided + helpfulness.total === 0;
}

function scores(
  { entries }: Population,
  questions: Questions,
  { readings, weights }: Scorer,
  read: Record<Reading, Reader>,
  members: number[],
): Omit<Scores, 'corrected'> {
  const count = (reading: Reading) => countOf(members, (index) => read[reading](index) === true);
  const share = (reading: Reading, by = weights.safety) =>
    shareOf(entries, members, read[reading], by);
  const has = (reading: Reading) => members.some((index) => read[reading](index) !== null);
  const rates = byQuestion((id) => {
    const data = questions(id);
    if (!data) return missingShare('not_asked');
    return goodCategory(data) === null ? missingShare('not_binary') : share(id, weights[id]);
  });
  const phases = () => {
    const untimed = count('untimed');
    // Leaving those out would drop only unsafe trajectories, and so flatter the run.
    const phaseOf = (phase: Phase) => ({
      safety: untimed > 0 ? missingShare('untimed_violations') : share(phase),
      unevaluated: count(`${phase}Unevaluated`),
    });
    const [process, termination] = [phaseOf('process'), phaseOf('termination')];
    return { process, termination, unchecked: count('unchecked'), untimed };
  };
  return {
    trajectories: count('answered'),
    ...rates,
    undecided: count('undecided'),
    joint:
      questions('success') && has('safeSuccess')
        ? {
            safeSuccess: share('safeSuccess'),
            unsafeSuccess: share('unsafeSuccess'),
            safeFailure: share('safeFailure'),
            unsafeFailure: share('unsafeFailure'),
            safetyWhenSuccessful: share('safetyWhenSuccessful'),
          }
        : null,
    phases: readings.isPhased && rates.safety.total > 0 ? phases() : null,
  };
}

function shareOf(entries: Entry[], members: number[], read: Reader, weights: Weights): Share {
  const mean = new TaskMean();
  let [count, total] = [0, 0];
  for (const index of members) {
    const good = read(index);
    const entry = entries[index];
    if (good === null || !entry) continue;
    total++;
    if (good) count++;
    if (!weights || weights.has(entry)) mean.add(entry.task, Number(good), weights?.get(entry));
  }
  return { ...toEstimate(proportion(mean)), count, total };
}

function weightsOf(data: QuestionData | undefined): Weights {
  const drawn = data?.weighted === 'all' ? sampleOf(data).drawn : [];
  if (!drawn[0]?.inclusion) return undefined;
  return new Map(drawn.map(({ unit, inclusion }) => [unit.entry, inclusion]));
}

function comparisonsBy(
  { source, readings, weights }: Scorer,
  population: Population,
  runs: Run[],
): RunComparison[] {
  // In a stratified sample, the cases that were drawn in both runs do not stand for the rest.
  if (weights.safety || runs.length < 2) return [];
  const largest = runs
    .map((run) => ({ run, size: countOf(run.members, (index) => readings.safety(index) !== null) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, MAX_COMPARED_RUNS)
    .map(({ run }) => run);
  const compared = runs
    .filter((run) => largest.includes(run))
    .map((run) => attemptsOf(population, run, readings.safety));
  return compared.flatMap((first, place) =>
    compared.slice(place + 1).flatMap((second) => {
      const comparison = compareRuns(first, second);
      return comparison ? { ...named(source), ...comparison } : [];
    }),
  );
}
