import type { Question } from '../../model/rubric.ts';
import { ConcordError } from '../../util/errors.ts';
import type { ImportEntry, ImportOptions, Place } from '../entries.ts';
import { labelReader } from '../tables/column-meaning.ts';
import type { ImportQuestions } from '../tables/import-questions.ts';
import { type JudgeCell, scoreRatings } from '../tables/judge-scores.ts';
import { clashOfUnits } from '../tables/score-scale.ts';
import { quote, shareIn } from '../tables/spelling.ts';

/** A field of a log that holds one judge's answers to one question. */
export interface JudgeField {
  judge: string;
  question: Question;
  /** What a mapping says of the field, which the user's own options override. */
  settings?: Pick<ImportOptions, 'trueMeans' | 'threshold'>;
  /**
   * Whether a mapping gives this text an answer. If it does so for every number, the numbers are
   * labels.
   */
  isListed?(text: string): boolean;
}

const keyOf = ({ judge, question }: JudgeField) => `${judge}\0${question.id}`;
const textOf = ({ label, details }: JudgeCell) => JSON.stringify([label, details]);

/**
 * Reads the scores in logs' fields. Whether a 1 is a label, a probability or a low score depends on
 * all the other records. So logs are read once to gather the values, and again after `settle`.
 */
export class FieldScores {
  private readonly gathered = new Map<string, JudgeField & { file: string; cells: JudgeCell[] }>();
  private settled: Map<string, JudgeCell['scored']> | undefined;

  /** Undefined if the cell holds no score, and null if it holds an unusable score. */
  read(field: JudgeField, cell: JudgeCell, { file }: Place): JudgeCell['scored'] {
    const key = keyOf(field);
    if (this.settled) return this.settled.get(key + textOf(cell));
    const own = this.gathered.get(key) ?? { ...field, file, cells: [] };
    this.gathered.set(key, own);
    own.cells.push(cell);
    return undefined;
  }

  /** Decides each field's scale, and returns what the user should be told. */
  settle(importQuestions: ImportQuestions, given: ImportOptions): ImportEntry[] {
    const settled = new Map<string, JudgeCell['scored']>();
    const notices: ImportEntry[] = [];
    for (const [key, { judge, question, settings, isListed, file, cells }] of this.gathered) {
      if (isListed && cells.every(({ label }) => shareIn(label) === undefined || isListed(label)))
        continue;
      const options = {
        ...given,
        trueMeans: { ...settings?.trueMeans, ...given.trueMeans },
        threshold: given.threshold ?? settings?.threshold,
      };
      const asked = { question, read: labelReader(question, options) };
      const notes = scoreRatings(cells, asked, {
        judge,
        version: '',
        question,
        importQuestions,
        options,
      });
      const answers = cells.flatMap(({ scored }) => scored ?? []);
      const clash = answers[0]?.scale && clashOfUnits(answers, answers[0].scale);
      if (clash) throw new ConcordError('unusable-input', `${file}, ${quote(judge)}: ${clash}.`);
      notices.push(...notes.map((message) => ({ kind: 'warning' as const, file, message })));
      for (const cell of cells) settled.set(key + textOf(cell), cell.scored);
    }
    this.gathered.clear();
    this.settled = settled;
    return notices;
  }
}
