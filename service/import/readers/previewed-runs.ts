import type { TrajectoryEntry } from '../../../core/import/entries.ts';
import { conditionIn, differences, nameRun } from '../../../core/model/condition.ts';
import { canonicalJson } from '../../../core/util/json.ts';
import { contentId } from '../../../db/sqlite/hash.ts';

type Run = Parameters<typeof nameRun>[0] & { format: string; suite: string };

/** The runs that some logs would make in an empty study. */
export class PreviewedRuns {
  private readonly runs = new Map<string, Run>();

  add({ format, trajectory, condition = conditionIn(trajectory) }: TrajectoryEntry): void {
    const { run: baseRun, suite, metadata } = trajectory;
    const run = { format, baseRun, suite, condition };
    this.runs.set(canonicalJson(run), { ...run, metadata });
  }

  namesIn(format: string): string[] {
    const own = [...this.runs.values()].filter((run) => run.format === format);
    const families = Map.groupBy(own, ({ baseRun, suite }) => JSON.stringify([baseRun, suite]));
    const names = [...families.values()].flatMap((family) => {
      const differing = differences(family.map(({ condition }) => condition));
      return family.map((run) => nameRun(run, differing, contentId).real);
    });
    return [...new Set(names)];
  }
}
