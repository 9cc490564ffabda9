import { strict as assert } from 'node:assert';
import type { Report } from '../../core/reports/types.ts';
import type { Design } from './designs.ts';
import { aimOf, type Figure, figuresIn, figuresOf } from './figures.ts';
import { type PoolItem, randomFrom, simulatePool } from './pool.ts';
import { type Labeling, simulatedReport, studyOf, trueReport } from './study.ts';

const STUDIES_PER_POOL = 10;
/** Their true values are of the answers that raters give, with the same gaps left. */
const OF_RATERS = /agreement|raterBaseline|besideRaters|byRater/;

export interface Tally {
  /** Intervals that were shown, and those of them that held the true value. */
  shown: number;
  held: number;
  /** Figures with no value, and those with a value but no interval. */
  withheld: number;
  bare: number;
}

type Truths = Map<string, number | null>;

function truthsIn(report: Report): Truths {
  const truths = new Map(figuresOf(report).map(({ place, estimate }) => [place, estimate.value]));
  // A sample may put the other run in the lead.
  const reversed = report.ranking.leads.map(({ runs, difference }) => ({
    runs: runs.toReversed(),
    difference: { ...difference, value: -(difference.value ?? 0) },
  }));
  for (const { place, estimate } of figuresIn({ leads: reversed }))
    truths.set(place, estimate.value);
  return truths;
}

function referenceOf({ votes, isUnsafe }: PoolItem): boolean {
  const lead = 2 * votes.filter(Boolean).length - votes.length;
  return lead === 0 ? isUnsafe : lead > 0;
}

const shareOf = (items: PoolItem[], isCounted: (item: PoolItem) => boolean) =>
  items.filter(isCounted).length / items.length;

/** The true values come from a report, so its rate and recall are also counted from the pool itself. */
function checkedTruths(pool: PoolItem[]): Truths {
  const report = trueReport(pool);
  const { trueRates, judges } = report.questions.safety ?? assert.fail('No question.');
  const answered = pool.filter(
    (item) => referenceOf(item) && typeof item.verdicts[0]?.flags === 'boolean',
  );
  assert.equal(trueRates[0]?.humanOnly.value, shareOf(pool, referenceOf));
  assert.equal(
    judges['sim-judge-1']?.recall.value,
    shareOf(answered, ({ verdicts }) => verdicts[0]?.flags === true),
  );
  return truthsIn(report);
}

/** A validation set is there to correct the rate of the other items. */
function rateOfRest(pool: PoolItem[], { served }: Labeling): number {
  const labelled = new Set(served.flatMap(({ items }) => items));
  return shareOf(
    pool.filter((item) => !labelled.has(item)),
    referenceOf,
  );
}

function count(
  tallies: Map<string, Tally>,
  { kind, estimate }: Figure,
  truth: number | null | undefined,
) {
  if (typeof truth !== 'number') return;
  const tally = tallies.get(kind) ?? { shown: 0, held: 0, withheld: 0, bare: 0 };
  tallies.set(kind, tally);
  if (estimate.value === null) tally.withheld++;
  else if (estimate.low === null) tally.bare++;
  else {
    tally.shown++;
    if (estimate.low <= truth + 1e-9 && truth <= estimate.high + 1e-9) tally.held++;
  }
}

/** For each kind of figure, how often its interval held what labeling the whole pool would give. */
export function measureCoverage(design: Design, studies: number, seed = 1): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  const { gapAt, sampledRun } = design;
  for (let done = 0; done < studies; done += STUDIES_PER_POOL) {
    const random = randomFrom(seed * 1e6 + done);
    const pool = simulatePool(design.pool, random);
    const whole = checkedTruths(pool);
    const part = sampledRun ? truthsIn(trueReport(pool, undefined, sampledRun)) : whole;
    const ofRaters = gapAt ? truthsIn(trueReport(pool, gapAt)) : part;
    for (let study = 0; study < Math.min(STUDIES_PER_POOL, studies - done); study++) {
      const labeling = design.label(pool, random);
      const report = simulatedReport(studyOf(pool, labeling, gapAt), labeling.options);
      const rest =
        labeling.options?.importedSelection === 'validation' ? rateOfRest(pool, labeling) : null;
      const truthOf = ({ place, kind }: Figure, truths: Truths) => {
        if (rest !== null && kind.endsWith('.corrected'))
          return kind.startsWith('runs') ? 1 - rest : rest;
        return (OF_RATERS.test(kind) ? ofRaters : truths).get(aimOf(place));
      };
      for (const figure of figuresOf(report)) count(tallies, figure, truthOf(figure, whole));
      if (!sampledRun) continue;
      for (const figure of figuresIn(report.questions.safety?.sampledPart))
        count(tallies, figure, truthOf(figure, part));
    }
  }
  return tallies;
}

/** Whether so few held that 93% is out of the question: by 2.58 standard errors, as many figures are tried. */
export function fallsShort({ shown, held }: Tally, studies: number): boolean {
  return held / shown < 0.93 - 2.58 * Math.sqrt((0.93 * 0.07) / Math.min(shown, studies));
}
