import { z } from 'zod';
import { inStudy, takes } from './define.ts';

const bundleOptionsSchema = z.object({
  /** With them go the judges' rationales and the quotes of evidence, which repeat their text. */
  transcripts: z.boolean().default(false),
  /** Raters' notes and adjudicators' reasons, which can tell who wrote them. */
  notes: z.boolean().default(false),
});

export type BundleOptions = z.output<typeof bundleOptionsSchema>;

export interface Published {
  trajectories: number;
  labels: number;
  /** How many raters gave those. Others may only have been planned for. */
  labelers: number;
  verdicts: number;
  /** The key to the pseudonyms, which the bundle does not hold. */
  raters: { name: string; pseudonym: string }[];
  /** Where a rater's name is still written out in text that the bundle keeps. */
  mentions: { rater: string; place: string; excerpt: string }[];
}

export const publishingMethods = {
  /** Writes a study file that gives the same figures and does not say who the raters are. */
  'publish.write': takes({
    ...inStudy,
    path: z.string().min(1),
    ...bundleOptionsSchema.shape,
  }).returns<Published>(),
};
