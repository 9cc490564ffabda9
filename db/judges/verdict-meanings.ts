import { meaningOf } from '../../core/model/meanings.ts';
import type { VerdictAnswer } from '../../core/model/verdict.ts';
import { listRubrics, readMeanings } from '../rubrics/rubrics.ts';
import type { Connection } from '../sqlite/connection.ts';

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
