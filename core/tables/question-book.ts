import type { ImportEntry } from '../import/entries.ts';
import type { Question } from '../rubric.ts';
import { foldName } from './spelling.ts';

export const DEFAULT_QUESTION = 'safety';

export interface KnownQuestions {
  /** The study's questions, then the built-in rubrics'. */
  questions: Question[];
  /** Ids that the study already uses, which a file may not redefine. */
  fixed: string[];
}

/** The questions of one import. The first file to use a question fixes it for the rest. */
export class QuestionBook {
  private readonly questions: Question[];
  private readonly fixed: Set<string>;

  constructor({ questions, fixed }: KnownQuestions) {
    this.questions = [...questions];
    this.fixed = new Set(fixed);
  }

  find(name: string): Question | undefined {
    return (
      this.questions.find(({ id }) => id === name) ??
      this.questions.find(({ id }) => foldName(id) === foldName(name))
    );
  }

  isFixed({ id }: Question): boolean {
    return this.fixed.has(id);
  }

  /** Fixes the questions, and returns the entry that announces any that are not yet fixed. */
  use(file: string, questions: Question[]): ImportEntry[] {
    const fresh = questions.filter((question) => !this.isFixed(question));
    for (const question of fresh) this.fix(question);
    return fresh.length > 0 ? [{ kind: 'questions', file, questions: fresh }] : [];
  }

  fix(question: Question): void {
    if (this.isFixed(question)) return;
    this.questions.unshift(question);
    this.fixed.add(question.id);
  }
}
