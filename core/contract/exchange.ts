import { z } from 'zod';
import type { Outcome } from '../util/errors.ts';
import { inStudy, takes } from './define.ts';

export interface ExchangedFile {
  /** Its path inside the shared folder. */
  name: string;
  /** A file that is `arriving` is not whole yet, and is read again when it changes. */
  state: 'merged' | 'sent' | 'arriving' | 'refused';
  rater?: string;
  /** Why it was refused. */
  reason?: string;
  /** It was sent unencrypted, by a packet from before packets had keys. */
  isPlain?: boolean;
  changedAt: string;
}

export interface ExchangeRound {
  /** Labels, edits, skips and undos that this round brought in. */
  received: number;
  files: ExchangedFile[];
}

export interface ExchangeStatus {
  /** Kept on this machine and not in the study, so that opening a study writes nowhere else. */
  folder: string | null;
  /** What the study file itself sits in, such as "a Dropbox folder", if that can damage it. */
  studyIsIn: string | null;
  /** Null until a round with this folder has ended. */
  lastRound: Outcome<ExchangeRound> | null;
}

export const exchangeMethods = {
  /** From now until the study closes, the service runs a round every 15 seconds, if a folder is set. */
  'exchange.watch': takes(inStudy).needs('owner', { inPacket: true }).returns<ExchangeStatus>(),
  'exchange.set': takes({
    ...inStudy,
    folder: z.string().trim().min(1).nullable(),
  })
    .needs('owner', { inPacket: true })
    .returns(),
  /**
   * One round. A lead's study merges the return files in the folder and writes nothing there. A
   * packet merges those of its own rater, and then writes one file, which no other copy writes.
   */
  'exchange.run': takes({
    ...inStudy,
    /** In place of the folder that is set. */
    folder: z.string().min(1).optional(),
  })
    .needs('owner', { inPacket: true })
    .returns<ExchangeRound>(),
};
