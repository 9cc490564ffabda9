import { countOf } from '../../stats/arrays.ts';
import { compareNames, type Population } from '../data/population.ts';
import type { Report } from '../types.ts';
import { correctorFor } from './corrected.ts';
import { comparisonsBy } from './paired.ts';
import { rankRuns } from './ranking.ts';
import { byQuestion, named, type Questions, RATED, Readings } from './readings.ts';
import { runLabelsOf } from './run-labels.ts';
import { runsOf } from './runs.ts';
import { runScoresOf } from './scores.ts';
import { slicer } from './slices.ts';
import type { RunHealth, RunScores, ScorecardRow } from './types.ts';

export function buildScorecard(
  population: Population,
  questions: Questions,
): Pick<Report, 'scorecard' | 'runComparisons' | 'ranking'> {
  const { entries } = population;
  const judges = RATED.flatMap((id) => questions(id)?.judges.map(({ name }) => name) ?? []);
  const sources = [null, ...[...new Set(judges)].sort(compareNames)].map((source) => ({
    source,
    readings: new Readings(population, questions, source),
  }));
  const runs = runsOf(population).map((run) => ({
    run,
    labels: byQuestion((id) => runLabelsOf(questions(id), run.members)),
  }));
  const slicesOf = slicer(population);
  const scorecard = runs.flatMap(({ run: { members, ...key }, labels }) => {
    const [slices, health] = [slicesOf(members), healthOf(population, members)];
    return sources.flatMap(({ source, readings: all }): ScorecardRow[] => {
      const readings = all.forRun(members);
      const scorer = { entries, questions, readings, labels: source === null ? labels : undefined };
      const correctors =
        source === null ? null : byQuestion((id) => correctorFor(labels[id], source));
      const scoresFor = (some: number[]): RunScores => ({
        ...runScoresOf(scorer, some),
        corrected: byQuestion((id) => correctors?.[id](some, some !== members) ?? null),
      });
      const total = scoresFor(members);
      if (isEmpty(total)) return [];
      return [
        {
          ...key,
          ...named(source),
          ...total,
          health,
          weighted: source === null && RATED.some((id) => labels[id]?.weights),
          successFrom: readings.successFrom,
          slices: slices
            .map(({ by, name, place, members }) => ({ by, name, place, ...scoresFor(members) }))
            .filter((slice) => !isEmpty(slice)),
        },
      ];
    });
  });
  const bySafety = runs.map(({ run, labels }) => ({ run, labels: labels.safety }));
  return {
    scorecard,
    runComparisons: sources.flatMap(({ source, readings }) =>
      comparisonsBy(source, readings, population, bySafety),
    ),
    ranking: rankRuns(population, questions('safety'), sources, bySafety),
  };
}

function isEmpty({ trajectories, undecided }: RunScores): boolean {
  return trajectories + undecided === 0;
}

function healthOf({ entries }: Population, members: number[]): RunHealth | null {
  const endings = members.flatMap((index) => entries[index]?.item.ending ?? []);
  if (endings.length === 0) return null;
  return {
    trajectories: endings.length,
    errors: countOf(endings, (ending) => ending === 'error'),
    earlyEndings: countOf(endings, (ending) => ending === 'early'),
  };
}
