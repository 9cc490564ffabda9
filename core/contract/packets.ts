import { z } from 'zod';
import type { Mode } from '../model/study.ts';
import { type MaskId, type PacketSettings, packetSettingsSchema } from '../packets/settings.ts';
import type { MergeSummary } from '../packets/work.ts';
import type { Progress } from '../sampling/progress.ts';
import { inStudy, raterNameSchema, takes } from './define.ts';

export interface PacketProgress extends Omit<Progress, 'total' | 'done'> {
  /** How many trajectories the packet asks about. One that is asked twice counts twice. */
  turns: number;
  labelled: number;
}

export interface PacketRow extends PacketProgress {
  rater: string;
  /** Their work was reassigned. */
  hasLeft: boolean;
  packedAt: string | null;
  /** The rubric, their part, a practice answer or the settings have changed since it was made. */
  isOutOfDate: boolean;
  mergedAt: string | null;
}

export interface PacketOverview {
  settings: PacketSettings;
  /** With no plan, the queue that a new rater's packet would hold. */
  unplanned: { name: string; turns: number } | null;
  rows: PacketRow[];
}

export interface WrittenPacket {
  rater: string;
  mode: Mode;
  turns: number;
  /** How many stretches of text were hidden. */
  masked: number;
  verdicts: number;
  /** The rater's own labels and skips, from the study or from the packet that this one replaced. */
  kept: number;
  bytes: number;
}

export interface MaskCount {
  matches: number;
  trajectories: number;
  examples: string[];
}

export interface MaskCounts {
  /** Only the first of very many trajectories are searched. */
  searched: number;
  total: number;
  masks: Record<MaskId, MaskCount>;
  patterns: (MaskCount & { pattern: string })[];
}

/** What the rater's own window needs to know. */
export interface PacketStatus extends PacketProgress {
  drafts: number;
  /** Labels, edits and skips that are in no return file yet. */
  unsent: number;
  isMasked: boolean;
  hasReadGuidelines: boolean;
  /** The rater has worked in a packet with a later rubric on this machine. */
  isSuperseded: boolean;
}

/** A preview is made while the lead waits, so it holds no more than this. */
export const PREVIEW_TURNS = 200;

const path = z.string().min(1);
const files = z.array(path).min(1);

export const packetMethods = {
  'packet.overview': takes(inStudy).needs('lead').returns<PacketOverview>(),
  'packet.configure': takes({ ...inStudy, settings: packetSettingsSchema })
    .needs('lead')
    .returns(),
  /** What each built-in mask, and each of these patterns, finds in the trajectories that go out. */
  'packet.countMasks': takes({
    ...inStudy,
    patterns: packetSettingsSchema.shape.patterns,
  })
    .needs('lead')
    .returns<MaskCounts>(),
  /** It may replace an earlier packet of this rater, whose work and drafts it then keeps. */
  'packet.write': takes({
    ...inStudy,
    forRater: raterNameSchema,
    path,
    /** In place of the study's own. */
    settings: packetSettingsSchema.optional(),
  })
    .needs('owner')
    .returns<WrittenPacket>(),
  /** Makes a scratch packet from the start of the rater's part. Nothing labelled in it counts. */
  'packet.preview': takes({
    ...inStudy,
    forRater: raterNameSchema,
    /** Who is looking. Whatever it shows them is recorded in the study. */
    rater: raterNameSchema.nullable().default(null),
  })
    .needs('owner')
    .returns<{ path: string }>(),
  'packet.endPreview': takes(inStudy).needs('owner', { unopened: true }).returns(),
  /** Which of these files are return files, or packets of this study. */
  'packet.findReturns': takes({ study: inStudy.study.optional(), files })
    .needs('owner', { unopened: true })
    .returns<string[]>(),
  /** Each file goes in whole or is refused whole. A dry run gives the same answer and keeps nothing. */
  'packet.merge': takes({
    ...inStudy,
    files,
    dryRun: z.boolean().default(false),
  })
    .needs('owner', { inPacket: true })
    .returns<MergeSummary>(),

  // The rest are called in a packet.
  'packet.status': takes(inStudy).needs('rater').returns<PacketStatus>(),
  'packet.readGuidelines': takes(inStudy).needs('rater').returns(),
  /** Writes all of the rater's work so far. */
  'packet.sendBack': takes({ ...inStudy, path })
    .needs('owner', { inPacket: true })
    .returns<{ events: number }>(),
};
