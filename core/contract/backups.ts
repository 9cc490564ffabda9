import { z } from 'zod';
import type { Problem } from '../util/errors.ts';
import { inStudy, takes } from './define.ts';

export const backupSchema = z.object({
  /** Its file's name in the study's folder of backups. */
  name: z.string(),
  takenAt: z.iso.datetime(),
  /** A rescue is made from the open file of a study that has just been moved or deleted. */
  reason: z.enum(['automatic', 'manual', 'rescue']),
  bytes: z.number(),
  trajectories: z.number(),
  labels: z.number(),
});

export type Backup = z.infer<typeof backupSchema>;

export const CHECKS = {
  integrity: 'The file’s pages and indexes',
  contents: 'Transcripts, images, labels and verdicts',
  foreignKeys: 'Links between records',
  labelStates: 'Current labels against their history',
  searchIndex: 'The search index',
} as const;

export type CheckName = keyof typeof CHECKS;

export interface IntegrityCheck {
  name: CheckName;
  /** The later checks are skipped in a damaged file. */
  state: 'passed' | 'failed' | 'skipped';
  faults: string[];
}

export interface StudyCheck {
  ok: boolean;
  checks: IntegrityCheck[];
}

/** These two are worked out from the rest of the file, so they can be worked out again. */
export function isRepairable({ name, state }: IntegrityCheck): boolean {
  return state === 'failed' && (name === 'labelStates' || name === 'searchIndex');
}

export const backupMethods = {
  /** Newest first. The study itself may be damaged or gone. */
  'backups.list': takes(inStudy)
    .needs('owner', { unopened: true })
    .returns<{ folder: string; backups: Backup[] }>(),
  'backups.take': takes(inStudy).needs('owner', { inPacket: true }).returns<Backup>(),
  /** Takes a backup, then deletes every other, so that none holds what has been removed. */
  'backups.startAfresh': takes(inStudy)
    .needs('owner', { inPacket: true })
    .returns<{ deleted: number }>(),
  /** Closes the study and puts the backup in its place. The file that was there is renamed. */
  'backups.restore': takes({ ...inStudy, backup: z.string() })
    .needs('owner', { unopened: true })
    .returns<{ keptAs: string | null }>(),
  /** Reads the whole file, and neither upgrades nor changes it. */
  'backups.check': takes(inStudy).needs('owner', { unopened: true }).returns<StudyCheck>(),
  /** Rebuilds the current labels from their history, and the search index. */
  'backups.repair': takes(inStudy).needs('owner', { inPacket: true }).returns(),
  /** Why the latest backup failed, if it did. */
  'backups.problem': takes(inStudy).needs('rater').returns<Problem | null>(),
};
