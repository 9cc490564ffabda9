import { z } from 'zod';
import { inStudy, takes } from './define.ts';

/**
 * What a person has typed or set in a study's screens and not saved, kept in their home folder.
 * A label's draft is not among these: it is in the study, so that it travels with a packet.
 */
export const draftMethods = {
  'drafts.read': takes(inStudy)
    .needs('owner')
    .returns<{ file: string; drafts: Record<string, unknown> }>(),
  /** Sets these keys, and leaves the others. It works even if the study has gone. */
  'drafts.write': takes({
    file: z.string().regex(/^[0-9a-f]{32}$/),
    changes: z.record(z.string(), z.unknown()),
  })
    .needs('owner')
    .returns(),
};
