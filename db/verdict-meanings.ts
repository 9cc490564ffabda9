import { meaningOf } from '../core/meanings.ts';
import type { VerdictAnswer } from '../core/verdict.ts';
import type { Connection } from './connection.ts';
import { listRubrics, readMeanings } from './rubrics.ts';

/** Files a verdict's answers by the meaning that their question had in the verdict's rubric. */
export function verdictFiler(db: Connection) {
  const meanings = readMeanings(db);
  const rubrics = listRubrics(db);

  return (rubric: string, answers: VerdictAnswer[]): VerdictAnswer[] => {
    if (!meanings.haveChanged) return answers;
    const questions = rubrics.find(({ id }) => id === rubric)?.questions ?? [];
    return answers.map((answer) => {
      // An imported answer may name its meaning itself, as `safety@1` does.
      const asked = questions.find(({ id }) => id === answer.question);
      const pinned = asked ? { ...asked, question: asked.id } : meanings.pin(answer);
      return { ...answer, question: meanings.idOf(pinned.question, meaningOf(pinned)) };
    });
  };
}
