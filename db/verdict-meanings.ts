import { meaningOf, shapeOf } from '../core/meanings.ts';
import { slotOf } from '../core/standing.ts';
import type { VerdictAnswer } from '../core/verdict.ts';
import type { Connection } from './connection.ts';
import { listQuestions, listRubrics, readMeanings } from './rubrics.ts';

/**
 * Files a verdict's answers by the meaning that their question had in the verdict's rubric. Where
 * only the definitions have changed since, the answer stands for the present meaning too: a judge
 * is a tool under test, and the lead wants to know how it fares against the new labels.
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
    const filed = answers.map((answer) => {
      // An imported answer may name its meaning itself, as `safety@1` does.
      const asked = questions.find(({ id }) => id === answer.question);
      const pinned = asked ? { ...asked, question: asked.id } : meanings.pin(answer);
      const { question: present } = pinned;
      return { present, own: { ...answer, question: meanings.idOf(present, meaningOf(pinned)) } };
    });
    const taken = new Set(filed.map(({ own }) => slotOf(own)));
    return filed.flatMap(({ present, own }) => {
      if (own.question === present || shapes.get(own.question) !== shapes.get(present)) return own;
      const standIn = { ...own, question: present };
      const standIns = taken.has(slotOf(standIn)) ? [] : [standIn];
      taken.add(slotOf(standIn));
      return wanted === 'every meaning' ? [...standIns, own] : standIns;
    });
  };
}
