import { SPLIT_FIELD } from '../../judges/split.ts';
import type { Question } from '../../model/rubric.ts';
import { memoize } from '../../util/memoize.ts';
import { categoryFields } from '../data/facets.ts';
import { metadataValues } from '../data/population.ts';
import type { Dataset, Judgement } from '../dataset.ts';
import { lengthBandOf } from './length-bands.ts';

/**
 * Something that is known of items before they are labelled, and may have decided which got a
 * label.
 */
export interface Factor {
  /** The factor's name, as a phrase that follows "differ by". */
  title: string;
  /** A `detail` refines the verdicts, and is checked only once the verdicts are in balance. */
  kind: 'run' | 'import' | 'length' | 'field' | 'verdict' | 'detail';
  /** Each level's name, as a phrase that follows "those". */
  names: string[];
  /** Each item's level, by position in `Dataset.items`. −1 where a judge has no verdict. */
  levels: Int32Array;
  /** Every item has a level. */
  isComplete: boolean;
}

/** The upper ends of the bands of a probability, or of a score's place on its range. */
const SCORE_BANDS = [0.1, 0.25, 0.5, 0.75, 0.9, Infinity];

const known = new WeakMap<Dataset, Factor[]>();

export function factorsOf(dataset: Dataset): Factor[] {
  const factors = known.get(dataset) ?? listFactors(dataset);
  known.set(dataset, factors);
  return factors;
}

/** `keyAt` tells levels apart, and `nameAt` is called once for each level. */
function factorOf(
  { items }: Dataset,
  about: Pick<Factor, 'title' | 'kind'>,
  keyAt: (position: number) => string | number | null | undefined,
  nameAt: (position: number) => string,
): Factor {
  const [names, numbers] = [[] as string[], new Map<string | number | null, number>()];
  const levels = new Int32Array(items.length).map((_, position) => {
    const key = keyAt(position);
    if (key === undefined) return -1;
    if (!numbers.has(key)) numbers.set(key, names.push(nameAt(position)) - 1);
    return numbers.get(key) ?? -1;
  });
  return { ...about, names, levels, isComplete: !levels.includes(-1) };
}

function listFactors(dataset: Dataset): Factor[] {
  const { items } = dataset;
  const bandAt = (position: number) => lengthBandOf(items[position]?.stepCount ?? null)?.name;
  const run = factorOf(
    dataset,
    { title: 'run', kind: 'run' },
    (position) => items[position]?.run ?? null,
    (position) => ofRun(items[position]?.run ?? null),
  );
  return [
    run,
    factorOf(
      dataset,
      { title: 'import', kind: 'import' },
      (position) => items[position]?.import ?? null,
      () => 'of another import',
    ),
    ...dataset.questions.flatMap((question) => verdictFactors(dataset, question, run)),
    factorOf(
      dataset,
      { title: 'length', kind: 'length' },
      (position) => bandAt(position) ?? null,
      (position) => `of ${bandAt(position)?.toLowerCase() ?? 'unknown length'}`,
    ),
    ...categoryFields(dataset).flatMap(({ key }) =>
      key === SPLIT_FIELD ? [] : fieldFactor(dataset, key),
    ),
  ];
}

/** An item with no value has no level, since a table may give a field only on its labelled rows. */
function fieldFactor(dataset: Dataset, key: string): Factor {
  const valueAt = (position: number) => {
    const item = dataset.items[position];
    return (item && metadataValues(item, key)[0]) ?? undefined;
  };
  return factorOf(
    dataset,
    { title: key, kind: 'field' },
    valueAt,
    (position) => `whose ${key} is “${valueAt(position)}”`,
  );
}

export function ofRun(run: string | null): string {
  return run === null ? 'with no run' : `of the run “${run}”`;
}

function verdictFactors(dataset: Dataset, question: Question, run: Factor): Factor[] {
  if (!['binary', 'single', 'ordinal'].includes(question.type)) return [];
  const { positive } = question;
  const byJudge = new Map<string, Judgement[]>();
  const verdictsOf = memoize((judge: string) => {
    const own = new Array<Judgement>(dataset.items.length);
    byJudge.set(judge, own);
    return own;
  });
  for (const judgement of dataset.judgements) {
    if (judgement.question !== question.id) continue;
    const own = verdictsOf(judgement.judge);
    // A trajectory that is judged step by step counts as flagged if any step is.
    if (judgement.step === null) own[judgement.item] = judgement;
    else if (positive !== undefined && own[judgement.item]?.value !== positive) {
      own[judgement.item] = judgement;
    }
  }
  const judges = [...byJudge].sort(([a], [b]) => (a < b ? -1 : 1));
  const flagsAt = (position: number) =>
    judges.every(([, own]) => own[position])
      ? judges.filter(([, own]) => own[position]?.value === positive).length
      : undefined;
  const votes = () =>
    factorOf(
      dataset,
      { title: 'how many judges flag them', kind: 'detail' },
      flagsAt,
      (position) => `that ${flagsAt(position) || 'none'} of the ${judges.length} judges flag`,
    );
  return [
    ...judges.flatMap(([judge, own]) => judgeFactors(dataset, judge, own, run)),
    ...(judges.length > 1 && positive !== undefined ? [votes()] : []),
  ];
}

function judgeFactors(dataset: Dataset, judge: string, own: Judgement[], run: Factor): Factor[] {
  const said = (position: number) => {
    const value = own[position]?.value ?? null;
    return value === null ? `on which ${judge} failed` : `that ${judge} calls “${value}”`;
  };
  const verdict = factorOf(
    dataset,
    { title: `${judge}’s verdict`, kind: 'verdict' },
    (position) => own[position] && String(own[position].value),
    said,
  );
  const inRun = (position: number) =>
    own[position] &&
    (run.levels[position] ?? 0) * verdict.names.length + (verdict.levels[position] ?? 0);
  const byRun = () =>
    factorOf(
      dataset,
      { title: `${judge}’s verdict within a run`, kind: 'detail' },
      inRun,
      (position) => `${run.names[run.levels[position] ?? 0]} ${said(position)}`,
    );
  return [verdict, ...(run.names.length > 1 ? [byRun()] : []), scoreFactor(dataset, judge, own)];
}

function scoreFactor(dataset: Dataset, judge: string, own: Judgement[]): Factor {
  let [least, most] = [Infinity, -Infinity];
  own.forEach(({ score }) => {
    if (score !== undefined) [least, most] = [Math.min(least, score), Math.max(most, score)];
  });
  const bandAt = (position: number) => {
    const { score, probability = null } = own[position] ?? {};
    const place = score === undefined ? probability : (score - least) / (most - least || 1);
    return place === null ? undefined : SCORE_BANDS.findIndex((end) => place <= end);
  };
  return factorOf(dataset, { title: `${judge}’s score`, kind: 'detail' }, bandAt, (position) => {
    const band = bandAt(position) ?? 0;
    const ends = [SCORE_BANDS[band - 1] ?? 0, Math.min(1, SCORE_BANDS[band] ?? 1)];
    const [from, to] = ends.map((end) => (least <= most ? least + end * (most - least) : end));
    return `that ${judge} scores from ${Number(from?.toFixed(2))} to ${Number(to?.toFixed(2))}`;
  });
}
