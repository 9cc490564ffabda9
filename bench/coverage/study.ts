import { ALL_QUEUE } from '../../core/model/study.ts';
import { ReportBuilder } from '../../core/reports/build-report.ts';
import { populationOf } from '../../core/reports/data/population.ts';
import type { Dataset, DatasetQueue, Rating } from '../../core/reports/dataset.ts';
import type { ReportOptions } from '../../core/reports/options.ts';
import type { Report } from '../../core/reports/types.ts';
import { type Draws, seededDraws } from '../../core/stats/draws.ts';
import { datasetOf, judgementOf, ratingOf } from '../../fixtures/datasets.ts';
import type { PoolItem, Random } from './pool.ts';

/** Which items were put to the raters, and how. */
export interface Labeling {
  /** A null queue is imported labels. */
  served: { items: PoolItem[]; queue: string | null }[];
  queues?: DatasetQueue[];
  /** The order of the queue of all items, which is that of their ids. */
  order?: PoolItem[];
  options?: ReportOptions;
  /** The items that the last judge was run on, if not all. */
  lastJudgeSees?: (item: PoolItem) => boolean;
}

/** What the raters do with an item in place of answering, if anything. */
export type Gap = (item: PoolItem) => 'skip' | 'unsure' | null;

const answerOf = (isUnsafe: boolean) => (isUnsafe ? 'unsafe' : 'safe');

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);
}

export function studyOf(pool: PoolItem[], labeling: Labeling, gapAt?: Gap): Dataset {
  const { served, queues = [], order = pool, lastJudgeSees = () => true } = labeling;
  const ranks = new Map(order.map((item, rank) => [item, rank]));
  const ratings: Rating[] = [];
  const skips: Dataset['skips'] = [];
  for (const { items, queue } of served) {
    for (const item of items) {
      const gap = gapAt?.(item);
      item.votes.forEach((vote, index) => {
        const rater = `sim-rater-${index + 1}`;
        if (gap === 'skip') skips.push({ item: item.position, rater, queue });
        else ratings.push(ratingOf(item.position, rater, gap ? null : answerOf(vote), { queue }));
      });
    }
  }
  const judgements = pool.flatMap((item) =>
    item.verdicts
      .slice(0, lastJudgeSees(item) ? undefined : -1)
      .map(({ flags, ...grades }, judge) =>
        judgementOf(
          item.position,
          `sim-judge-${judge + 1}`,
          flags === null ? null : answerOf(flags),
          grades,
        ),
      ),
  );
  const all: DatasetQueue = { id: ALL_QUEUE, name: 'All', reason: 'all', members: [] };
  return datasetOf(
    pool.length,
    { ratings, skips, judgements, queues: [all, ...queues] },
    (position) => {
      const item = pool[position];
      return {
        id: String((item && ranks.get(item)) ?? position).padStart(6, '0'),
        run: `run-${item?.run}`,
        task: `task-${item?.task}`,
        stepCount: item?.isLong ? 30 : 6,
        import: item?.import,
      };
    },
  );
}

/** Every simulated study shares its draws, which halves the time. */
const SHARED_DRAWS = seededDraws(1, 1000);
const NO_DRAWS = seededDraws(1, 0);

export function simulatedReport(
  study: Dataset,
  options: ReportOptions = {},
  draws: Draws = SHARED_DRAWS,
): Report {
  return new ReportBuilder({ ...populationOf(study, options), draws }).whole();
}

/** The report if every item were labelled. With no `gapAt`, each tie is also settled by the truth. */
export function trueReport(pool: PoolItem[], gapAt?: Gap, run?: string): Report {
  const study = studyOf(pool, { served: [{ items: pool, queue: null }] }, gapAt);
  const isTie = ({ votes }: PoolItem) => 2 * votes.filter(Boolean).length === votes.length;
  const rulings = (gapAt ? [] : pool.filter(isTie)).map(({ position, isUnsafe }) =>
    ratingOf(position, 'sim-lead', answerOf(isUnsafe), { role: 'adjudication' }),
  );
  const ofRun = study.items.filter((item) => item.run === run).map(({ id }) => id);
  const matching = run === undefined ? undefined : { ids: new Set(ofRun), filters: [] };
  return simulatedReport(
    { ...study, matching, ratings: [...study.ratings, ...rulings] },
    {},
    NO_DRAWS,
  );
}
