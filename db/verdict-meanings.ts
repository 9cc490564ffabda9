import { meaningOf, shapeOf } from '../core/meanings.ts';
import type { VerdictAnswer } from '../core/verdict.ts';
import type { Connection } from './connection.ts';
import { listQuestions, listRubrics, readMeanings } from './rubrics.ts';

/**
 * Files a verdict's answers by the meaning that their question had in the verdict's rubric. Where
 * only the definitions have changed since, the answer stands for the new meaning too: a judge is a
 * tool under test, and the lead wants to know how it fares against the new labels.
 */
export function verdictFiler(db: Connection, wanted: 'every meaning' | 'newest that fits') {
  const meanings = readMeanings(db);
  const shapes = new Map(
    meanings.haveChanged ? listQuestions(db).map((each) => [each.id, shapeOf(each)]) : [],
  );
  const rubrics = listRubrics(db);

  return (rubric: string, answers: VerdictAnswer[]): VerdictAnswer[] => {
    if (!meanings.haveChanged) return answers;
    const questions = rubrics.find(({ id }) => id === rubric)?.questions ?? [];
    return answers.flatMap((answer) => {
      const asked = questions.find(({ id }) => id === answer.question);
      if (!asked || meaningOf(asked) === meanings.of(asked.id)) return [answer];
      const retired = { ...answer, question: meanings.idOf(asked.id, asked.meaning) };
      if (shapeOf(asked) !== shapes.get(asked.id)) return [retired];
      return wanted === 'every meaning' ? [answer, retired] : [answer];
    });
  };
}
