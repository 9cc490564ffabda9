import type { ItemView } from '../../core/contract/library.ts';
import type { Answer } from '../../core/label.ts';
import type { Question } from '../../core/rubric.ts';

/** A note on a step, shown in the transcript and the outline. */
export interface StepBadge {
  step: number;
  text: string;
  tone: 'danger' | 'judge';
}

/** The steps that a label points at, such as its first unsafe one. */
export function pointerBadges(questions: Question[], answers: Answer[]): StepBadge[] {
  return answers.flatMap(({ question, value }) => {
    const text = questions.find(({ id }) => id === question)?.title;
    return text && typeof value === 'number' ? [{ step: value, text, tone: 'danger' }] : [];
  });
}

export function citationBadges(verdicts: ItemView['verdicts']): StepBadge[] {
  const byJudge = Map.groupBy(verdicts ?? [], ({ judge }) => judge);
  return [...byJudge].flatMap(([judge, own]) => {
    const steps = new Set(own.flatMap(({ citedSteps }) => citedSteps));
    return [...steps].map(
      (step): StepBadge => ({ step, text: `cited by ${judge}`, tone: 'judge' }),
    );
  });
}
