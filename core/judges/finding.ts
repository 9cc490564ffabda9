import type { Question } from '../model/rubric.ts';
import type { Verdict, VerdictAnswer } from '../model/verdict.ts';

/** A verdict, before it is filed under its judge's name and version. */
export type VerdictContent = Omit<Verdict, 'judge' | 'version'>;

export type FailedOutcome = Exclude<Verdict['outcome'], 'answered'>;

/** The places that a question's answers fill: one, or one for each step. */
export function answerSteps(question: Question, stepCount: number): Omit<VerdictAnswer, 'value'>[] {
  return question.scope === 'step' && stepCount > 0
    ? Array.from({ length: stepCount }, (_, index) => ({ question: question.id, step: index + 1 }))
    : [{ question: question.id }];
}

/** Counts against every question that is always asked, and answers none. */
export function failedFinding(
  questions: Question[],
  stepCount: number,
  failure: { outcome: FailedOutcome; remark: string },
): VerdictContent {
  const answers = questions
    .filter(({ when }) => !when)
    .flatMap((question) => answerSteps(question, stepCount))
    .map((place) => ({ ...place, value: null }));
  return { ...failure, answers, rationale: null, citedSteps: [], input: null, reply: null };
}
