import type { Question } from '../model/rubric.ts';
import type { Rejection, Warning } from './entries.ts';
import type { ColumnMeaning } from './tables/column-meaning.ts';

/** Which columns mean what, under the names that the table's header gives them. */
export interface TableMapping {
  /**
   * The columns that name an item, to be joined with `/`. Empty if each row of a wide table is its
   * own item.
   */
  item: string[];
  task: string[];
  /** A long table names the rater in a column, and has one or more columns of labels. */
  raterColumn?: string;
  labelColumns: string[];
  /** A wide table has a column for each rater and judge. */
  raters: string[];
  judges: string[];
  reference?: string;
}

/** What importing one table would do. An annotation tool's export shows as the long table it becomes. */
export interface TablePreview {
  file: string;
  format: string;
  header: string[];
  /** The table's first few rows. */
  rows: string[][];
  /** Null when the columns could not be told apart; `problem` then says why. */
  mapping: TableMapping | null;
  problem: string | null;
  questions: Question[];
  /** Adjudicators included. */
  raters: string[];
  judges: string[];
  counts: { items: number; labels: number; verdicts: number; rejected: number };
  /** The first few rejected rows. */
  rejected: Rejection[];
  warnings: Warning[];
  /** The columns that hold yes and no, or scores. */
  columns: ColumnMeaning[];
}
