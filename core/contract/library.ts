import { z } from 'zod';
import type { JsonObject } from '../json.ts';
import type { Answer, Exposure, LabelContent, LabelEvent } from '../label.ts';
import type { Standing } from '../standing.ts';
import type { Metadata, Trajectory } from '../trajectory.ts';
import type { Verdict, VerdictAnswer } from '../verdict.ts';
import { asRater, inStudy, takes } from './define.ts';

export const libraryFilterSchema = z.object({
  /** Looked for in the task name and the transcript, never in revealing fields. */
  search: z.string().default(''),
  run: z.string().optional(),
  /** Where the asking rater stands. */
  standing: z.enum(['open', 'labelled', 'skipped', 'conflict', 'flagged']).optional(),
  /** The items behind a figure of a report. Being among them gives labels and verdicts away. */
  items: z.array(z.string()).optional(),
});

export type LibraryFilter = z.input<typeof libraryFilterSchema>;

export interface LibraryRow {
  id: string;
  run: string | null;
  task: string;
  trial: string;
  /** The start of the user's first message. */
  request: string;
  /** Null for an item with no transcript. */
  stepCount: number | null;
  own: { state: Standing['state']; answers: Answer[]; flagged: boolean };
  /** These two are null while withheld. */
  labels: { rater: string; answers: Answer[] }[] | null;
  verdicts: { judge: string; answers: VerdictAnswer[] }[] | null;
}

export interface ItemView {
  id: string;
  trajectory: Omit<Trajectory, 'revealing'>;
  hasTranscript: boolean;
  own: {
    state: Standing['state'];
    label: LabelContent | null;
    /** Whether the rater has a label here that was made blind. */
    isBlind: boolean;
    /** The blind answers, where the label has since been changed. */
    blindAnswers: Answer[] | null;
    draft: LabelContent | null;
    activeMs: number;
    /** What a label made now would record. */
    shown: Exposure[];
  };
  /** Who has judged this item, which is no secret. */
  judges: string[];
  /** The rest are null while withheld. Labeling never brings the last two along. */
  verdicts: Omit<Verdict, 'input'>[] | null;
  labels: (LabelContent & Pick<LabelEvent, 'rater' | 'role'> & Pick<Standing, 'state'>)[] | null;
  revealing: Metadata | null;
}

export interface SourceView {
  format: string;
  record: JsonObject;
  /** Null while withheld: a file's name can give the answer away. */
  place: string | null;
  withheldFields: number;
}

/** Asks for what the mode would hold back until the rater has labelled. It is recorded. */
const reveal = z.boolean().default(false);

export const libraryMethods = {
  'library.list': takes({
    ...asRater,
    filter: libraryFilterSchema.prefault({}),
    offset: z.int().min(0).default(0),
    limit: z.int().min(0).max(500).default(100),
    reveal,
  }).returns<{ total: number; rows: LibraryRow[] }>(),
  'library.item': takes({ ...asRater, item: z.string(), reveal }).returns<ItemView>(),
  'library.source': takes({ ...asRater, item: z.string(), reveal }).returns<SourceView>(),
  'library.image': takes({ ...inStudy, hash: z.string() }).returns<{ dataUrl: string }>(),
};
