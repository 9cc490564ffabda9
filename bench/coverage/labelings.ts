import { ALL_QUEUE } from '../../core/model/study.ts';
import type { DatasetQueue } from '../../core/reports/dataset.ts';
import type { ReportOptions } from '../../core/reports/options.ts';
import type { PoolItem, Random } from './pool.ts';
import { type Labeling, shuffled } from './study.ts';

export type Labeler = (pool: PoolItem[], random: Random) => Labeling;

/** Some of the pool, and how many of them to label. */
export type Part = [isIn: (item: PoolItem) => boolean, size: number];

export const flagged = ({ verdicts }: PoolItem) => verdicts[0]?.flags === true;
export const cleared = (item: PoolItem) => !flagged(item);
export const any = () => true;

function drawFrom(pool: PoolItem[], [isIn, size]: Part, random: Random) {
  const frame = pool.filter(isIn);
  return { frame, drawn: shuffled(frame, random).slice(0, size) };
}

/** The start of the queue of all items. Each count is labelled before the next import arrives. */
export function throughAll(...counts: number[]): Labeler {
  return (pool, random) => {
    const order = shuffled(pool, random);
    let cursor = 0;
    const items = counts.flatMap((count, stage) => {
      const next = order
        .slice(cursor)
        .filter((item) => item.import <= stage + 1)
        .slice(0, count);
      cursor = order.indexOf(next.at(-1) as PoolItem) + 1;
      return next;
    });
    return { served: [{ items, queue: ALL_QUEUE }], order };
  };
}

/** Labels from a table, with what was declared of them. */
export function imported(
  importedSelection: ReportOptions['importedSelection'],
  ...parts: Part[]
): Labeler {
  return (pool, random) => ({
    served: [{ items: parts.flatMap((part) => drawFrom(pool, part, random).drawn), queue: null }],
    options: { importedSelection },
  });
}

/** Imported labels on every attempt at some of the tasks. */
export function wholeTasks(count: number): Labeler {
  return (pool, random) => {
    const tasks = new Set(
      shuffled([...new Set(pool.map(({ task }) => task))], random).slice(0, count),
    );
    return imported('random', [({ task }) => tasks.has(task), Infinity])(pool, random);
  };
}

/** Plans in turn, each with its strata, and each drawn from what the earlier ones left. */
export function planned(...plans: Part[][]): Labeler {
  return (pool, random) => {
    let left = pool;
    const drawn = plans.map((strata, wave) => {
      const draws = strata.map((part) => drawFrom(left, part, random));
      const items = draws.flatMap((each) => each.drawn);
      const taken = new Set(items);
      left = left.filter((item) => !taken.has(item));
      const queue: DatasetQueue = {
        id: `plan-${wave}`,
        name: `Plan ${wave + 1}`,
        reason: strata.length > 1 ? 'stratified' : 'random',
        plan: { wave, setAside: 0 },
        members: draws.flatMap(({ frame, drawn }, stratum) =>
          drawn.map(({ position }) => ({
            item: position,
            probability: drawn.length / frame.length,
            stratum: strata.length > 1 ? `stratum ${stratum}` : null,
          })),
        ),
      };
      return { queue, items };
    });
    return {
      served: drawn.map(({ queue, items }) => ({ items, queue: queue.id })),
      queues: drawn.map(({ queue }) => queue),
    };
  };
}

/** The last judge is run only on the labelled items, and on those that the first one flags. */
export function withSecondStage(label: Labeler): Labeler {
  return (pool, random) => {
    const labeling = label(pool, random);
    const labelled = new Set(labeling.served.flatMap(({ items }) => items));
    return { ...labeling, lastJudgeSees: (item) => labelled.has(item) || flagged(item) };
  };
}
