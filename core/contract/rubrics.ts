import { z } from 'zod';
import { type RubricVersion, rubricSchema } from '../model/rubric.ts';
import type { Trajectory } from '../model/trajectory.ts';
import type { Edit } from '../rubrics/changes.ts';
import { asRater, inStudy, takes } from './define.ts';

/** An edit forces it, its condition's is new, the lead says so, or an earlier one is back. */
export type NewMeaning = 'forced' | 'follows' | 'chosen' | 'restored';

export interface QuestionChange {
  id: string;
  title: string;
  presence: 'added' | 'removed' | 'kept';
  edits: Edit[];
  /** How many labels answer it now. */
  answers: number;
  /** Null while it keeps its answers. */
  newMeaning: NewMeaning | null;
  /** Whether the lead may say that its meaning is new. Where an edit is unclear, they must say. */
  choice: 'none' | 'offered' | 'needed';
}

export interface RubricChanges {
  edits: Edit[];
  /** Every question of either version, changed or not. */
  questions: QuestionChange[];
}

/** What saving a rubric changes, and the work that it leaves. */
export interface Revision extends RubricChanges {
  isChanged: boolean;
  /** Its number, which stays the same until labeling has begun. */
  version: number;
  waiting: {
    /** Those with labels that then wait for an answer, whichever version asked for it. */
    raters: { name: string; labels: number }[];
    /** How many of those labels' raters have been shown something that could sway them. */
    notBlind: number;
    adjudications: number;
  };
  /** Gold items whose known answer is to a meaning that this ends. */
  gold: number;
  /** Judges whose verdicts are on a meaning that this ends. */
  judges: string[];
  packetsOut: number;
  /** Examples that name a trajectory which the study lacks. */
  missingExamples: number;
}

export interface HistoryEntry {
  rubric: RubricVersion;
  labels: number;
  /** A return file brought it, and it is no part of the study's own line of versions. */
  isReturned: boolean;
  /** Null for the first version. */
  changes: RubricChanges | null;
}

const proposalSchema = z.union([
  /** A question whose edits force a new meaning gets one, whether or not it is named here. */
  z.object({ rubric: rubricSchema, newMeanings: z.array(z.string()).default([]) }),
  /** The id of an earlier version, to go back to with the meanings and answers that it had. */
  z.object({ restore: z.string() }),
]);

export type Proposal = z.output<typeof proposalSchema>;

const proposing = { ...inStudy, proposal: proposalSchema };
const path = z.string().min(1);

export const rubricMethods = {
  'rubric.preview': takes(proposing).needs('lead').returns<Revision>(),
  'rubric.save': takes(proposing).needs('lead').returns<Revision>(),
  /** The present version first. */
  'rubric.history': takes(inStudy).needs('reviewer').returns<HistoryEntry[]>(),
  /** A rubric file's text, faults and all, so that an editor can show where they are. */
  'rubric.readFile': takes({ path }).needs('owner').returns<{ text: string }>(),
  'rubric.writeFile': takes({ path, rubric: rubricSchema }).needs('owner').returns(),
  /**
   * How each of these trajectories opens, or null if the study lacks it. Where the rubric gives one
   * as an example, the rater now knows its answer, which is recorded.
   */
  'rubric.examples': takes({ ...asRater, items: z.array(z.string()) })
    .needs('rater')
    .returns<(string | null)[]>(),
  /** One of them to read, recorded likewise. Nothing comes with it, not even the agent's name. */
  'rubric.example': takes({ ...asRater, item: z.string() })
    .needs('rater')
    .returns<Pick<Trajectory, 'context' | 'steps'>>(),
};
