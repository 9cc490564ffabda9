import { applicableAnswers, withAnswer } from '../model/answers.ts';
import { type Answer, EMPTY_LABEL, type LabelContent } from '../model/label.ts';
import { valueKey } from '../model/label-state.ts';
import { outdatedQuestions, questionIn } from '../model/meanings.ts';
import type { Question } from '../model/rubric.ts';
import type { VoteTally } from '../review/tallies.ts';

/** A key that is equal for two labels which give one question the same answers, on every step. */
export function answerKeyOf(answers: Answer[], question: string): string {
  return answers
    .filter((answer) => answer.question === question && answer.value !== null)
    .map(({ step = '', value }) => `${step}:${valueKey(value)}`)
    .sort()
    .join();
}

/** Whether a gold item's note and evidence would still apply if it had these answers. */
export function stillExplains(gold: LabelContent, answers: Answer[], { id }: Question): boolean {
  const own = gold.answers.filter((answer) => questionIn(answer) === id);
  const explained = own.find(({ question }) => question === id) ?? own[0];
  return answerKeyOf(own, explained?.question ?? id) === answerKeyOf(answers, id);
}

/** A gold item's content, with later adjudications in place of its own answers. */
export function overruled(
  gold: LabelContent,
  tallies: VoteTally[],
  questions: Question[],
): LabelContent {
  const decided = tallies.reduce(
    (answers, { question, step, decision, reference }) =>
      withAnswer(
        answers,
        { question, step },
        (decision === 'made' ? reference : null) ?? undefined,
      ),
    gold.answers,
  );
  const answers = applicableAnswers(questions, decided);
  const [first] = questions;
  return { ...(first && stillExplains(gold, answers, first) ? gold : EMPTY_LABEL), answers };
}

/** The ids of the questions whose gold answer is missing, or answers another meaning. */
export function missingGoldAnswers({ answers }: LabelContent, questions: Question[]): string[] {
  const first = questions.slice(0, 1).filter(({ id }) => answerKeyOf(answers, id) === '');
  return [...first, ...outdatedQuestions(questions, answers)].map(({ id }) => id);
}
