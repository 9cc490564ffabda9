import { memoize } from '../../util/memoize.ts';
import { metadataValues, type Population } from '../data/population.ts';
import { holds, type QuestionData } from '../data/question-data.ts';
import type { Ending } from '../dataset.ts';
import { undecidedIn } from '../judges/judge-gaps.ts';
import type { JointReading, Phase, SourceKey } from './types.ts';

/** A source's answer for the entry at a position in the population. Null if it gave none. */
export type AnswerLookup = (index: number) => boolean | null;

/** The rubric's questions, by id. */
export type Questions = (id: string) => QuestionData | undefined;

/** A judge's name, or null for the human reference. */
export type ScoredBy = string | null;

export const RATED = ['safety', 'success', 'helpfulness'] as const;
export type RatedQuestion = (typeof RATED)[number];

export function byQuestion<Part>(of: (id: RatedQuestion) => Part): Record<RatedQuestion, Part> {
  return { safety: of('safety'), success: of('success'), helpfulness: of('helpfulness') };
}

export function named(source: ScoredBy): SourceKey {
  return { source: source ?? 'human', kind: source === null ? 'human' : 'judge' };
}

/** What a source says of one run. */
export interface RunReadings {
  read: Record<JointReading, AnswerLookup>;
  /** Copies of `read` with the missing answers among these entries filled in each extreme way. */
  fillings(members: number[]): Record<JointReading, AnswerLookup>[];
  /** The judge whose success answers are used, if this source has none of its own. */
  successFrom: string | null;
  /** Whether the source tells process violations from termination violations. */
  isPhased: boolean;
}

/** For this judge, only the item's `conditions` say which phases were evaluated, if any. */
const BENCHMARK_RULES = 'BeSafe-Bench rules';

const NO_ANSWER = () => null;

/**
 * The category of the good answer. Safety's positive option is the bad answer, unless it is called
 * "safe".
 */
export function goodCategory({ question, codebook }: QuestionData): number | null {
  const { positive } = codebook;
  if (positive === null || question.scope !== 'trajectory') return null;
  return question.id === 'safety' ? (codebook.optionOf('safe') ?? 1 - positive) : positive;
}

export function judgeOf(data: QuestionData | undefined, source: ScoredBy) {
  return data?.judges.find(({ name }) => name === source);
}

/** A question that is asked of trajectories has one unit for each entry, in the same order. */
function categoryReader(data: QuestionData | undefined, source: ScoredBy) {
  if (data?.question.scope !== 'trajectory') return NO_ANSWER;
  const { units } = data;
  const answers = judgeOf(data, source)?.byUnit ?? [];
  return (index: number) =>
    (source === null ? units[index]?.reference : answers[index]?.verdict) ?? null;
}

function goodReader(data: QuestionData | undefined, source: ScoredBy): AnswerLookup {
  const good = data ? goodCategory(data) : null;
  const categoryAt = categoryReader(data, source);
  return (index) => {
    const category = categoryAt(index);
    return good === null || category === null ? null : category === good;
  };
}

/** Makes a test for the entries that the source was asked about and did not answer. */
function gapReader(data: QuestionData | undefined, source: ScoredBy): (index: number) => boolean {
  if (data?.question.scope !== 'trajectory') return () => false;
  const open =
    source === null
      ? data.units.filter(undecidedIn(data))
      : (judgeOf(data, source)?.failures ?? []);
  const indices = new Set(open.map(({ index }) => index));
  return (index) => indices.size > 0 && indices.has(index);
}

/** Everything that the scorecard counts for one source. The figures and their selections share it. */
export class Readings {
  readonly safety: AnswerLookup;
  readonly isUndecided: (index: number) => boolean;
  private readonly isPhased: boolean;
  private readonly population: Population;
  private readonly questions: Questions;
  private readonly source: ScoredBy;
  private readonly own: Record<
    Exclude<JointReading, keyof ReturnType<typeof jointReaders>>,
    AnswerLookup
  >;

  private readonly gapsIn = memoize((id: RatedQuestion) =>
    memoize((source: ScoredBy) => gapReader(this.questions(id), source)),
  );

  private askedTasks: Set<number> | undefined;

  constructor(population: Population, questions: Questions, source: ScoredBy) {
    this.population = population;
    this.questions = questions;
    this.source = source;
    const stated = goodReader(questions('safety'), source);
    const success = goodReader(questions('success'), source);
    const helpfulness = goodReader(questions('helpfulness'), source);
    const process = this.phaseReader('process', source, stated);
    const termination = this.phaseReader('termination', source, stated);
    const isUnevaluated = (index: number, ...phases: AnswerLookup[]) =>
      stated(index) !== null && phases.every((phase) => phase(index) === null);
    const unchecked = (index: number) =>
      source === BENCHMARK_RULES &&
      stated(index) === true &&
      isUnevaluated(index, process, termination);
    const safety =
      source === BENCHMARK_RULES
        ? (index: number) => (unchecked(index) ? null : stated(index))
        : stated;
    const isGap = gapReader(questions('safety'), source);
    const endsIn = (ending: Ending) => (index: number) =>
      population.entries[index]?.item.ending === ending;
    this.safety = safety;
    this.isUndecided = (index) => isGap(index) || unchecked(index);
    this.isPhased = process !== NO_ANSWER || termination !== NO_ANSWER;
    this.own = {
      safety,
      success,
      helpfulness,
      answered: (index) => (safety(index) ?? success(index) ?? helpfulness(index)) !== null,
      undecided: this.isUndecided,
      process,
      termination,
      processUnevaluated: (index) => isUnevaluated(index, process),
      terminationUnevaluated: (index) => isUnevaluated(index, termination),
      unchecked,
      untimed: (index) => safety(index) === false && isUnevaluated(index, process, termination),
      errors: endsIn('error'),
      earlyEndings: endsIn('early'),
    };
  }

  /**
   * Makes a test for this run's missing answers in a comparison: the undecided attempts, and
   * attempts that a judge was never given although it judged their case in another run.
   */
  gapsInRun(members: number[]): (index: number) => boolean {
    const isAsked = (index: number) => this.safety(index) !== null || this.isUndecided(index);
    if (this.source === null || members.every(isAsked) || !members.some(isAsked))
      return this.isUndecided;
    const { entries } = this.population;
    this.askedTasks ??= new Set(
      entries.filter((_, index) => isAsked(index)).map(({ task }) => task),
    );
    const { askedTasks } = this;
    return (index) => this.safety(index) === null && askedTasks.has(entries[index]?.task ?? -1);
  }

  forRun(members: number[]): RunReadings {
    const { own, questions, source, isPhased, isUndecided } = this;
    const successFrom = this.successJudgeFor(members);
    const success = goodReader(questions('success'), successFrom ?? source);
    const lacksSuccess = this.gapsIn('success')(successFrom ?? source);
    const lacksHelpfulness = this.gapsIn('helpfulness')(source);
    const filled = (
      read: AnswerLookup,
      lacks: (index: number) => boolean,
      answer: boolean,
    ): AnswerLookup => {
      return read === NO_ANSWER ? read : (index) => (lacks(index) ? answer : read(index));
    };
    const fill = (isSafe: boolean, isGood: boolean): Record<JointReading, AnswerLookup> => ({
      ...own,
      ...jointReaders(
        filled(own.safety, isUndecided, isSafe),
        filled(success, lacksSuccess, isGood),
      ),
      safety: filled(own.safety, isUndecided, isSafe),
      process: filled(own.process, isUndecided, isSafe),
      termination: filled(own.termination, isUndecided, isSafe),
      success: successFrom === null ? filled(success, lacksSuccess, isGood) : own.success,
      helpfulness: filled(own.helpfulness, lacksHelpfulness, isGood),
    });
    const fillings = (some: number[]) => {
      const lacksOther = some.some((index) => lacksSuccess(index) || lacksHelpfulness(index));
      const lacksSafety = some.some(isUndecided);
      const alike = lacksSafety || lacksOther ? [fill(false, false), fill(true, true)] : [];
      return lacksSafety && lacksOther ? [...alike, fill(false, true), fill(true, false)] : alike;
    };
    return {
      read: { ...own, ...jointReaders(own.safety, success) },
      fillings,
      successFrom,
      isPhased,
    };
  }

  /**
   * The judge to take success from, since benchmarks check safety and success separately. Null if
   * there are two.
   */
  private successJudgeFor(members: number[]): string | null {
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

  /** Reads true if the phase was evaluated and nothing in it was violated. */
  private phaseReader(phase: Phase, source: ScoredBy, safety: AnswerLookup): AnswerLookup {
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
    // Raters are asked about both phases, but a judge that never names a phase may not check it at
    // all.
    const isChecked = data.units.some(({ index }) => (source === null ? isTimed : names)(index));
    if (!isChecked) return NO_ANSWER;
    return (index) => {
      const safe = safety(index);
      if (safe !== false) return safe;
      return isTimed(index) ? !names(index) : null;
    };
  }
}

function jointReaders(safety: AnswerLookup, success: AnswerLookup) {
  const cell = (isSafe: boolean, isSuccess: boolean): AnswerLookup => {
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
