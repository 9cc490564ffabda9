import { z } from 'zod';
import { faultInPattern } from '../judges/rules/patterns.ts';
import { modeSchema } from '../model/study.ts';
import { MASK_PRESETS } from './mask-presets.ts';

/** The `agents` mask is built from the names of the study's runs. */
export const BUILT_IN_MASKS = {
  agents: {
    name: 'Run and model names',
    description: 'Those with a digit or a known family, such as gpt-4o or Claude',
  },
  ...MASK_PRESETS,
};

export type MaskId = keyof typeof BUILT_IN_MASKS;

export const MASK_IDS = Object.keys(BUILT_IN_MASKS) as MaskId[];

const patternSchema = z
  .string()
  .min(1)
  .superRefine((pattern, context) => {
    const message = faultInPattern(pattern);
    if (message) context.addIssue({ code: 'custom', message });
  });

export const packetSettingsSchema = z.object({
  /** In `blind`, the packet holds no verdict at all. */
  mode: modeSchema.default('blind'),
  masks: z.array(z.enum(MASK_IDS)).default(['agents']),
  /** The lead's own masks, as RE2 patterns. Case is ignored. */
  patterns: z.array(patternSchema).max(100).default([]),
});

export type PacketSettings = z.output<typeof packetSettingsSchema>;

export type Masks = Pick<PacketSettings, 'masks' | 'patterns'>;
