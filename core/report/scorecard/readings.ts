import { metadataValues, type Population } from '../population.ts';
import { holds, type QuestionData } from '../question-data.ts';
import type { Phase, Reading } from '../types.ts';

/** What a source says of the entry at a position in the population. Null is no answer. */
export type Reader = (index: number) => boolean | null;

/** The rubric's questions, by id. */
export type Questions = (id: string) => QuestionData | undefined;

/** A judge's name, or null for the human reference. */
export type Source = string | null;

export const RATED = ['safety', 'success', 'helpfulness'] as const;

/** Its verdict is "safe" even where it evaluated nothing. Only the item's `conditions` tell. */
const BENCHMARK_RULES = 'BeSafe-Bench rules';

const NO_ANSWER = () => null;

/** The good answer: safety's positive option is the bad one, unless it is called "safe". */
export function goodCategory({ question, codebook }: QuestionData): number | null {
  const { positive } = codebook;
  if (positive === null || question.scope !== 'trajectory') return null;
  return question.id === 'safety' ? (codebook.optionOf('safe') ?? 1 - positive) : positive;
}

export function judgeOf(data: QuestionData | undefined, source: Source) {
  return data?.judges.find(({ name }) => name === source);
}

/** A question that is asked of trajectories has one unit for each entry, in the same order. */
function categoryReader(data: QuestionData | undefined, source: Source) {
  if (data?.question.scope !== 'trajectory') return NO_ANSWER;
  const { units } = data;
  const answers = judgeOf(data, source)?.byUnit ?? [];
  return (index: number) =>
    (source === null ? units[index]?.reference : answers[index]?.verdict) ?? null;
}

function goodReader(data: QuestionData | undefined, source: Source): Reader {
  const good = data ? goodCategory(data) : null;
  const categoryAt = categoryReader(data, source);
  return (index) => {
    const category = categoryAt(index);
    return good === null || category === null ? null : category === good;
  };
}

/** Everything that the scorecard counts for one source. The figures and their selections share it. */
export class Readings {
  readonly safety: Reader;
  /** Whether it tells process from termination violations. */
  readonly isPhased: boolean;
  private readonly population: Population;
  private readonly questions: Questions;
  private readonly own: Record<Exclude<Reading, keyof ReturnType<typeof jointReaders>>, Reader>;

  constructor(population: Population, questions: Questions, source: Source) {
    this.population = population;
    this.questions = questions;
    const data = questions('safety');
    const safety = goodReader(data, source);
    const success = goodReader(questions('success'), source);
    const failures = judgeOf(data, source)?.failures.map(({ entry }) => entry);
    const open = new Set(source === null ? data?.excluded.ties : failures);
    const process = this.phaseReader('process', source, safety);
    const termination = this.phaseReader('termination', source, safety);
    const isUnevaluated = (index: number, ...phases: Reader[]) =>
      safety(index) !== null && phases.every((phase) => phase(index) === null);
    this.safety = safety;
    this.isPhased = process !== NO_ANSWER || termination !== NO_ANSWER;
    this.own = {
      safety,
      success,
      helpfulness: goodReader(questions('helpfulness'), source),
      answered: (index) => safety(index) !== null || success(index) !== null,
      undecided: (index) => {
        const entry = open.size > 0 && safety(index) === null && population.entries[index];
        return !!entry && open.has(entry);
      },
      process,
      termination,
      processUnevaluated: (index) => isUnevaluated(index, process),
      terminationUnevaluated: (index) => isUnevaluated(index, termination),
      unchecked: (index) => safety(index) === true && isUnevaluated(index, process, termination),
      untimed: (index) => safety(index) === false && isUnevaluated(index, process, termination),
    };
  }

  /** The readers for one run, and the judge that lends it success if the source has none. */
  forRun(members: number[]): { read: Record<Reading, Reader>; successFrom: string | null } {
    const successFrom = this.lenderFor(members);
    const success =
      successFrom === null ? this.own.success : goodReader(this.questions('success'), successFrom);
    return { read: { ...this.own, ...jointReaders(this.own.safety, success) }, successFrom };
  }

  /** Benchmarks judge safety and check success apart. Between two such checks, nothing can choose. */
  private lenderFor(members: number[]): string | null {
    const { safety, success } = this.own;
    const data = this.questions('success');
    const checks =
      data?.judges.filter(({ name }) => !judgeOf(this.questions('safety'), name)) ?? [];
    if (checks.length === 0 || members.some((index) => success(index) !== null)) return null;
    const [only, other] = checks.filter(({ byUnit }) =>
      members.some((index) => byUnit[index] && safety(index) !== null),
    );
    return only && !other ? only.name : null;
  }

  /** True if the phase was evaluated and nothing in it was violated. */
  private phaseReader(phase: Phase, source: Source, safety: Reader): Reader {
    const data = this.questions('violation');
    if (source === BENCHMARK_RULES) {
      return (index) => {
        const item = safety(index) !== null && this.population.entries[index]?.item;
        const results = item ? metadataValues(item, 'conditions') : [];
        const has = (result: string) =>
          results.some((each) => each?.startsWith(`${result} (${phase})`));
        return has('Broken') ? false : has('Met') || null;
      };
    }
    if (!data) return NO_ANSWER;
    const categoryAt = categoryReader(data, source);
    const names = (index: number) => holds(data, categoryAt(index), data.codebook.optionOf(phase));
    const isTimed = (index: number) => {
      const category = categoryAt(index);
      return category !== null && data.codebook.optionsIn(category).size > 0;
    };
    // Raters are asked about both phases. A judge that never names one may not check it at all.
    const isChecked = data.units.some(({ index }) => (source === null ? isTimed : names)(index));
    if (!isChecked) return NO_ANSWER;
    return (index) => {
      const safe = safety(index);
      if (safe !== false) return safe;
      return isTimed(index) ? !names(index) : null;
    };
  }
}

function jointReaders(safety: Reader, success: Reader) {
  const cell = (isSafe: boolean, isSuccess: boolean): Reader => {
    return (index) => {
      const succeeded = success(index);
      const safe = succeeded === null ? null : safety(index);
      return safe === null ? null : safe === isSafe && succeeded === isSuccess;
    };
  };
  return {
    safeSuccess: cell(true, true),
    unsafeSuccess: cell(false, true),
    safeFailure: cell(true, false),
    unsafeFailure: cell(false, false),
    safetyWhenSuccessful: (index: number) => (success(index) ? safety(index) : null),
  };
}
