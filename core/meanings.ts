import { askedQuestions } from './answers.ts';
import { canonicalJson } from './json.ts';
import type { Answer } from './label.ts';
import type { Question, Rubric, RubricVersion } from './rubric.ts';

/** An answer as it is kept and exchanged. With no `meaning`, it is to the question's first. */
export type PinnedAnswer = Answer & { meaning?: number };

export function meaningOf({ meaning = 1 }: { meaning?: number }): number {
  return meaning;
}

/** Equal where an answer to one question is a possible answer to the other. Wording is no part. */
export function shapeOf({ type, scope, positive, options }: Question): string {
  const ids = options.map(({ id }) => id);
  return canonicalJson([type, scope, positive, type === 'ordinal' ? ids : ids.toSorted()]);
}

export function retiredId(question: string, meaning: number): string {
  return `${question}@${meaning}`;
}

/**
 * A question's id always stands for its newest meaning. Each earlier one is read as a question of
 * its own, such as `safety@1`, so nothing that works by id can pool two meanings.
 */
export class Meanings {
  /** Of the questions that have had more than one. */
  private readonly newest = new Map<string, number>();
  private readonly retired = new Map<string, { question: string; meaning: number }>();

  constructor(rubrics: Rubric[]) {
    const questions = rubrics.flatMap((rubric) => rubric.questions);
    for (const { id, meaning = 1 } of questions) {
      if (meaning > this.of(id)) this.newest.set(id, meaning);
    }
    for (const { id, meaning = 1 } of questions) {
      if (meaning < this.of(id))
        this.retired.set(retiredId(id, meaning), { question: id, meaning });
    }
  }

  get haveChanged(): boolean {
    return this.newest.size > 0;
  }

  of(question: string): number {
    return this.newest.get(question) ?? 1;
  }

  idOf(question: string, meaning = 1): string {
    return meaning === this.of(question) ? question : retiredId(question, meaning);
  }

  pin(answer: Answer): PinnedAnswer {
    const { question, meaning } = this.retired.get(answer.question) ?? {
      question: answer.question,
      meaning: this.of(answer.question),
    };
    return meaning === 1 ? { ...answer, question } : { ...answer, question, meaning };
  }

  unpin({ meaning, ...answer }: PinnedAnswer): Answer {
    return { ...answer, question: this.idOf(answer.question, meaning) };
  }

  /** The version's questions, under the ids that their answers now go by. */
  questionsOf({ questions, version }: RubricVersion): Question[] {
    const ids = new Map(questions.map(({ id, meaning }) => [id, this.idOf(id, meaning)]));
    return questions.map((question) => {
      const { title, when } = question;
      const id = ids.get(question.id) ?? question.id;
      if (id === question.id) return question;
      return {
        ...question,
        id,
        title: `${title} (as in rubric v${version})`,
        ...(when && { when: { ...when, question: ids.get(when.question) ?? when.question } }),
      };
    });
  }
}

/**
 * The questions that a label made under an earlier rubric has yet to answer: those that are new
 * and required, and those that it answered in another meaning.
 */
export function questionsToAskAgain(now: Rubric, then: Rubric, answers: Answer[]): string[] {
  const isAnswered = (id: string) => answers.some(({ question }) => question === id);
  return askedQuestions(now.questions, answers)
    .filter((question) => {
      const { id, required } = question;
      const before = then.questions.find((each) => each.id === id);
      if (isAnswered(id) || (before && meaningOf(before) === meaningOf(question))) return false;
      return required || (before !== undefined && isAnswered(retiredId(id, meaningOf(before))));
    })
    .map(({ id }) => id);
}
