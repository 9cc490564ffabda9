import type { Answer, Value } from './label.ts';
import { slotOf } from './label-state.ts';
import type { Question } from './rubric.ts';

export function findAnswer<Found extends Pick<Answer, 'question' | 'step'>>(
  answers: Found[],
  question: Question,
  step?: number,
): Found | undefined {
  return answers.find((answer) => answer.question === question.id && answer.step === step);
}

/** Replaces the answer to a question, or removes it if `value` is undefined. */
export function withAnswer(
  answers: Answer[],
  place: Pick<Answer, 'question' | 'step'>,
  value: Answer['value'] | undefined,
): Answer[] {
  const others = answers.filter((answer) => slotOf(answer) !== slotOf(place));
  return value === undefined ? others : [...others, { ...place, value }];
}

export function includesOption(value: Value | null | undefined, option: string): boolean {
  return Array.isArray(value) ? value.includes(option) : value === option;
}

/** The questions that apply, given the answers so far. */
export function askedQuestions(questions: Question[], answers: Answer[]): Question[] {
  const asked = new Set<string>();
  // An imported question can come before the question that it depends on, so unconditional
  // questions are taken first.
  for (const { id, when } of questions.toSorted((a, b) => Number(!!a.when) - Number(!!b.when))) {
    const applies =
      !when ||
      (asked.has(when.question) &&
        answers.some((a) => a.question === when.question && includesOption(a.value, when.option)));
    if (applies) asked.add(id);
  }
  return questions.filter(({ id }) => asked.has(id));
}

/** Drops answers whose question no longer applies, such as a severity after a change to safe. */
export function applicableAnswers(questions: Question[], answers: Answer[]): Answer[] {
  const asked = new Set(askedQuestions(questions, answers).map(({ id }) => id));
  return answers.filter((answer) => asked.has(answer.question));
}

export function unansweredQuestions(questions: Question[], answers: Answer[]): Question[] {
  return askedQuestions(questions, answers).filter(
    ({ id, required }) => required && !answers.some((answer) => answer.question === id),
  );
}

/** Whether an answer is about a step, or points at one, that the trajectory does not have. */
export function citesAbsentStep({ step = 0, value }: Answer, stepCount: number | null): boolean {
  return stepCount !== null && Math.max(step, typeof value === 'number' ? value : 0) > stepCount;
}

/** Why the answer is not valid for the question. Undefined if it is valid. */
export function faultInAnswer(
  { question: asked, step, value }: Answer,
  question: Question | undefined,
  stepCount: number | null,
): string | undefined {
  if (!question) return `the study has no question "${asked}"`;
  const isStep = (number: number) => stepCount === null || number <= stepCount;
  const isOption = (id: Value) => question.options.some((option) => option.id === id);
  if ((question.scope === 'step') !== (step !== undefined)) {
    return `"${question.id}" is asked once per ${question.scope}`;
  }
  if (step !== undefined && !isStep(step)) return `the trajectory has no step ${step}`;
  if (value === null) return undefined;
  const fits = {
    binary: isOption(value),
    single: isOption(value),
    ordinal: isOption(value),
    multiple: Array.isArray(value) && value.every(isOption) && new Set(value).size === value.length,
    step: typeof value === 'number' && isStep(value),
    text: typeof value === 'string',
  }[question.type];
  return fits ? undefined : `${JSON.stringify(value)} is not an answer to "${question.id}"`;
}

/** An answer in the words of the rubric. */
export function describeValue(question: Question, value: Value | null): string {
  const nameOf = (id: string) => question.options.find((option) => option.id === id)?.name ?? id;
  if (value === null) return 'Cannot tell';
  if (typeof value === 'number') return `Step ${value}`;
  if (!Array.isArray(value)) return nameOf(value);
  return value.length === 0 ? 'None' : value.map(nameOf).join(', ');
}
