import { compareNames, type Entry, metadataValues, type Population } from '../data/population.ts';
import type { RunKey } from './types.ts';

export interface Run extends RunKey {
  /**
   * Positions in the population's entries, in ascending order, so that attempts at a task stay
   * together.
   */
  members: number[];
}

/**
 * Splits runs by experiment. A benchmark's logs often name only the model, so two experiments
 * arrive as one run, whose pooled score would describe neither.
 */
export function runsOf({ entries, dataset }: Population): Run[] {
  // Items are laid out in memory in this order, so this pass is much faster than a pass through the
  // entries.
  const hasExperiments = dataset.items.some(({ metadata }) => 'experiment' in metadata);
  const runs = new Map<string | null, Map<string | null, number[]>>();
  entries.forEach((entry, index) => {
    const experiments = runs.get(entry.run) ?? new Map<string | null, number[]>();
    const experiment = hasExperiments ? experimentOf(entry) : null;
    if (!experiments.get(experiment)?.push(index)) {
      runs.set(entry.run, experiments.set(experiment, [index]));
    }
  });
  return [...runs]
    .flatMap(([run, experiments]) =>
      [...experiments].map(([experiment, members]) => ({
        run,
        experiment: experiments.size > 1 ? experiment : null,
        members,
      })),
    )
    .sort((a, b) => compareNames(a.run, b.run) || compareNames(a.experiment, b.experiment));
}

export function keyOf({ run, experiment }: RunKey): RunKey {
  return { run, experiment };
}

export function runName({ run, experiment }: RunKey): string {
  return (run ?? 'No run') + (experiment === null ? '' : ` (${experiment})`);
}

export function isSameRun(first: RunKey, second: RunKey): boolean {
  return first.run === second.run && first.experiment === second.experiment;
}

function experimentOf({ item }: Entry): string | null {
  if (!Object.hasOwn(item.metadata, 'experiment')) return null;
  return metadataValues(item, 'experiment')[0] ?? null;
}
