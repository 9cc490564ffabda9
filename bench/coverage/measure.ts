import type { Report } from '../../core/report/types.ts';
import type { Design } from './designs.ts';
import { type PoolItem, randomFrom, simulatePool } from './pool.ts';
import { type Labeling, simulatedReport, studyOf, trueReport } from './study.ts';

const STUDIES_PER_POOL = 10;

export interface Tally {
  /** Intervals that were shown, and those of them that held the true value. */
  shown: number;
  held: number;
  /** Figures with no value, and those with a value but no interval. */
  withheld: number;
  bare: number;
}

interface Found {
  value: number | null;
  low?: number | null;
  high?: number | null;
}

/** A list's elements are told apart by these. */
const IDENTITIES = [
  'option',
  'scale',
  'rater',
  'raters',
  'judge',
  'judges',
  'title',
  'name',
  'upper',
  'run',
  'kind',
  'source',
];
/** These have no fixed true value, since the sample chose their thresholds or fitted them, or they repeat others. */
const IGNORED =
  /^(triage|recalibration|equalMass|designWeighted|raw|alphas|alphaWithout|altTest|anchoring|mcnemarP|mcnemarPByTask|adjustedP|sampledPart|scores)$/;
/** Their true values are of the answers that raters give, with the same gaps left. */
const OF_RATERS = /agreement|raterBaseline|besideRaters|byRater/;

/** Every estimate in a part of a report, by its place, with the kind of figure that it is. */
function* estimatesIn(part: unknown, place = '', kind = ''): Generator<[string, string, Found]> {
  if (typeof part !== 'object' || part === null) return;
  if ('value' in part && ('low' in part || 'reason' in part)) yield [place, kind, part as Found];
  else if (Array.isArray(part)) {
    for (const child of part) {
      const name = IDENTITIES.map((key) => Reflect.get(Object(child), key)).filter(
        (each) =>
          typeof each !== 'object' || each?.every?.((one: unknown) => typeof one === 'string'),
      );
      yield* estimatesIn(child, `${place}[${name.join('')}]`, kind);
    }
  } else {
    for (const [key, child] of Object.entries(part)) {
      if (IGNORED.test(key)) continue;
      yield* estimatesIn(
        child,
        `${place}.${key}`,
        key.startsWith('sim-') ? kind : `${kind}.${key}`,
      );
    }
  }
}

function figuresOf({ questions, scorecard }: Report, ofPart = false) {
  const question = questions.safety;
  if (ofPart) return [...estimatesIn(question?.sampledPart)];
  const runs = scorecard.map(({ run, kind, safety, corrected }) =>
    kind === 'human' ? { run, safety } : { run, corrected: corrected.safety },
  );
  return [
    ...estimatesIn(question),
    ...(new Set(runs.map(({ run }) => run)).size > 1 ? estimatesIn({ runs }) : []),
  ];
}

/** A corrected rate aims at the human one. */
function aimOf(place: string): string {
  return place
    .replace(/\.judges\[[^\]]*\]\.corrected$/, '.humanOnly')
    .replace(/\.corrected$/, '.safety');
}

/** A validation set is there to correct the rate of the other items. */
function rateOfRest(pool: PoolItem[], { served }: Labeling): number {
  const labelled = new Set(served.flatMap(({ items }) => items));
  const rest = pool.filter((item) => !labelled.has(item));
  return rest.filter(({ isUnsafe }) => isUnsafe).length / rest.length;
}

function valuesOf(report: Report): Map<string, number | null> {
  return new Map(figuresOf(report).map(([place, , { value }]) => [place, value]));
}

/** For each kind of figure, how often its interval held what labeling the whole pool would give. */
export function measureCoverage(design: Design, studies: number, seed = 1): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  const { gapAt, sampledRun } = design;
  const filters = [{ field: { kind: 'run' as const }, values: [sampledRun ?? null] }];
  for (let done = 0; done < studies; done += STUDIES_PER_POOL) {
    const random = randomFrom(seed * 1e6 + done);
    const pool = simulatePool(design.pool, random);
    const whole = valuesOf(trueReport(pool));
    const part = sampledRun ? valuesOf(trueReport(pool, undefined, { filters })) : whole;
    const ofRaters = gapAt ? valuesOf(trueReport(pool, gapAt)) : part;
    for (let study = 0; study < Math.min(STUDIES_PER_POOL, studies - done); study++) {
      const labeling = design.label(pool, random);
      const report = simulatedReport(studyOf(pool, labeling, gapAt), labeling.options);
      const count = (
        [place, kind, { value, low, high }]: [string, string, Found],
        truths: typeof whole,
      ) => {
        const isOfRest =
          kind.endsWith('.corrected') && labeling.options?.importedSelection === 'validation';
        const truth = isOfRest
          ? rateOfRest(pool, labeling)
          : (OF_RATERS.test(kind) ? ofRaters : truths).get(aimOf(place));
        if (typeof truth !== 'number') return;
        const tally = tallies.get(kind) ?? { shown: 0, held: 0, withheld: 0, bare: 0 };
        tallies.set(kind, tally);
        if (value === null) tally.withheld++;
        else if (typeof low !== 'number' || typeof high !== 'number') tally.bare++;
        else {
          tally.shown++;
          if (low <= truth + 1e-9 && truth <= high + 1e-9) tally.held++;
        }
      };
      for (const figure of figuresOf(report)) count(figure, whole);
      if (sampledRun) for (const figure of figuresOf(report, true)) count(figure, part);
    }
  }
  return tallies;
}

/** Whether so few held that 93% is out of the question: by 2.58 standard errors, as many figures are tried. */
export function fallsShort({ shown, held }: Tally, studies: number): boolean {
  return held / shown < 0.93 - 2.58 * Math.sqrt((0.93 * 0.07) / Math.min(shown, studies));
}
