/**
 * A report as people read it. The screen and every export draw this one description, so they cannot
 * disagree. Any text in it may come from a user's file, and is escaped where it is drawn.
 */
import { z } from 'zod';
import type { RecalibrationChoice } from '../../judges/recalibrated/definition.ts';
import type { Selection } from '../selection.ts';
import type { Term } from './terms.ts';

/** The trajectories behind a figure, and the title of their list. */
export interface Opens {
  title: string;
  selection: Selection;
}

export type Prose = (string | { text: string; opens: Opens | undefined })[];

export interface Cell {
  text: string;
  interval?: string;
  /** How far missing answers could move the value, where that matters. */
  bounds?: string;
  /** Why the value, or its interval, is undefined. */
  reason?: string;
  provisional?: boolean;
  /** The unrounded numbers, for spreadsheets. */
  exact?: {
    value: number | null;
    low?: number | null;
    high?: number | null;
    count?: number;
    total?: number;
    /**
     * This field and the next are the value with the missing answers all going one way, and all the
     * other.
     */
    least?: number;
    most?: number;
  };
  opens?: Opens;
  term?: Term;
  /** The marker that stands for this row in figures. */
  series?: number;
  /** Pressing the row turns the page to this judge. */
  judge?: string;
  warns?: boolean;
}

export interface Column {
  name: string;
  term?: Term;
  /**
   * A `label` column names the row, and a `meaning` column explains it. Any other column holds
   * values.
   */
  holds?: 'label' | 'meaning';
}

export interface Table {
  columns: Column[];
  rows: Cell[][];
}

export type Paint =
  | 'text'
  | 'muted'
  | 'grid'
  | 'page'
  | 'danger'
  | 'dangerSoft'
  | 'warning'
  | 'warningSoft'
  | 'series0'
  | 'series1'
  | 'series2'
  | 'series3'
  | 'human';

/** An SVG element. Its attributes are named as React names them. */
export interface Mark {
  tag: 'g' | 'path' | 'rect' | 'circle' | 'text';
  attributes?: Record<string, string | number>;
  fill?: Paint;
  stroke?: Paint;
  text?: string;
  hint?: string;
  opens?: Opens;
  children?: Mark[];
}

export type Point = [x: number, y: number];

export interface Scene {
  width: number;
  height: number;
  marks: Mark[];
  /** The places that a threshold can be dragged to, by falling threshold. */
  slider?: {
    stops: { at: Point; threshold: number }[];
    current: number;
    text: string;
    paint: Paint;
  };
}

export interface Chart {
  draw(width: number): Scene;
  /** Shown where a picture cannot be. Null if another panel has the numbers. */
  table: Table | null;
}

/** What the reader has chosen on the screen. A whole report has no view, and covers every judge. */
export const viewSchema = z.object({
  judge: z.string().nullable().default(null),
  threshold: z.number().nullable().default(null),
  curve: z.string().default(''),
  breakdown: z.string().default(''),
  /** The scorecard's source, and the run that it compares with the others. */
  source: z.string().default(''),
  run: z.string().default(''),
});

export type ReportView = z.infer<typeof viewSchema>;

export interface Panel {
  title: string;
  caption?: string;
  /** The panel's least width, in sixths of the page. By default, the whole width. */
  span?: 2 | 3 | 4;
  /** The panel shows the groups that the user asked for, so even a short report keeps it. */
  isGrouped?: boolean;
  figure?: Chart;
  table?: Table;
  notes?: Prose[];
  choice?: {
    of: 'curve' | 'breakdown' | 'run';
    label: string;
    chosen: string;
    among: { id: string; name: string }[];
  };
  /** The fits or the threshold that the screen offers to save as a new judge. */
  recalibrates?: { judge: string; methods: RecalibrationChoice[] };
}

export type Remedy = 'label' | 'import' | 'declare-selection' | 'unweighted' | 'count-more';

export interface Page {
  finding: string;
  /** What was counted and left out. Where there is nothing to show, what to do about it. */
  basis: Prose;
  cautions: Prose[];
  panels: Panel[];
  /** The rarer statistics. */
  details: Panel[];
  remedies: Remedy[];
  /** The judge that the page is about, where there are several to choose from. */
  chosenJudge?: string;
}

export function emptyPage(finding: string, advice: Prose, ...remedies: Remedy[]): Page {
  return { finding, basis: advice, cautions: [], panels: [], details: [], remedies };
}

export function plainText(prose: Prose): string {
  return prose.map((part) => (typeof part === 'string' ? part : part.text)).join('');
}

/** Keeps a name from breaking its line, or reversing the numbers that follow it. */
export function visible(text: string): string {
  return text
    .replace(/[\t\n\r\u2028\u2029]+/g, ' ')
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\ufffe\uffff]/gu, '\ufffd');
}

/** Drops the entries that a condition left out. */
export function present<Entry>(entries: (Entry | false | null | undefined)[]): Entry[] {
  return entries.filter((entry): entry is Entry => entry !== false && entry != null);
}
