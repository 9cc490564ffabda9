import { meaningOf } from '../../model/meanings.ts';
import type { Question } from '../../model/rubric.ts';
import type { ScoreScale } from '../../model/verdict.ts';
import type { ImportEntry } from '../entries.ts';
import type { ColumnMeaning } from './column-meaning.ts';
import { booleanOf, foldName } from './spelling.ts';

export const DEFAULT_QUESTION = 'safety';

/** The scale of one judge's numbers for one question. */
export interface JudgeScale {
  judge: string;
  version: string;
  question: string;
  scale: ScoreScale;
}

type Scored = Pick<JudgeScale, 'judge' | 'version'> & { question: Question };

export interface KnownQuestions {
  /** The study's questions, then the built-in rubrics'. */
  questions: Question[];
  /** Ids that the study already uses, which a file may not redefine. */
  fixed: string[];
  /** The scales of the scores that the study already holds. */
  scales?: JudgeScale[];
}

/**
 * The questions of one import. The first file to use a question fixes its definition for later
 * files.
 */
export class ImportQuestions {
  private readonly questions: Question[];
  private readonly fixed: Set<string>;
  private readonly scales: JudgeScale[];
  /** Each column or field so far that holds yes and no, or scores. */
  readonly columns = new Map<string, ColumnMeaning>();

  constructor({ questions, fixed, scales = [] }: KnownQuestions) {
    this.scales = [...scales];
    this.questions = [...questions];
    this.fixed = new Set(fixed);
  }

  find(name: string): Question | undefined {
    return (
      this.questions.find(({ id }) => id === name) ??
      this.questions.find(({ id }) => foldName(id) === foldName(name))
    );
  }

  /** Every meaning of the named question, if the study has changed its meaning. */
  meaningsOf(name: string): Question[] {
    const stem = (id: string) => foldName(id).replace(/@\d+$/, '');
    const family = this.questions.filter(({ id }) => stem(id) === stem(name));
    return family.some((question) => meaningOf(question) > 1) ? family : [];
  }

  scaleOf({ judge, version, question }: Scored): ScoreScale | undefined {
    return this.scales.findLast(
      (known) =>
        known.judge === judge && known.version === version && known.question === question.id,
    )?.scale;
  }

  setScale({ judge, version, question }: Scored, scale: ScoreScale): void {
    this.scales.push({ judge, version, question: question.id, scale });
  }

  scoringJudges(): string[] {
    return this.scales.map(({ judge }) => judge);
  }

  noteColumn(meaning: ColumnMeaning): void {
    // A column in which yes simply means yes is not shown to the user.
    const isObvious =
      !meaning.isScore && meaning.source === 'default' && booleanOf(meaning.means ?? '');
    if (!isObvious && this.columns.get(meaning.column)?.means !== null)
      this.columns.set(meaning.column, meaning);
  }

  /** The columns that cannot be read until the user says what their values mean. */
  unclearColumns(): ColumnMeaning[] {
    return [...this.columns.values()].filter(({ means }) => means === null);
  }

  isFixed({ id }: Question): boolean {
    return this.fixed.has(id);
  }

  /** Fixes the questions' definitions, and returns an entry for those that are new. */
  use(file: string, questions: Question[]): ImportEntry[] {
    const defined = questions.filter((question) => !this.questions.includes(question));
    this.questions.unshift(...defined);
    this.fix(questions);
    return defined.length > 0 ? [{ kind: 'questions', file, questions: defined }] : [];
  }

  fix(questions: Question[]): void {
    for (const { id } of questions) this.fixed.add(id);
  }
}
