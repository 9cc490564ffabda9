import { z } from 'zod';
import { packetSettingsSchema } from '../packets/settings.ts';
import { inStudy, takes } from './define.ts';

const { masks, patterns } = packetSettingsSchema.shape;

export const bundleOptionsSchema = z.object({
  /** The metadata that leaves. Without a list, the grouping fields of the known benchmarks. */
  fields: z.array(z.string()).optional(),
  /** With them go the judges' rationales and the quotes of evidence, which repeat their text. */
  transcripts: z.boolean().default(false),
  /** What people wrote: notes, reasons, answers in free text and the names of queues. */
  notes: z.boolean().default(false),
  /** A judge's prompt, model and rules, into which examples and names are often pasted. */
  prompts: z.boolean().default(false),
  /** They hide text in those three parts. */
  masks: masks.unwrap().default(['keys', 'homes']),
  patterns,
});

export type BundleOptions = z.output<typeof bundleOptionsSchema>;

/** A few of the values that something has in the study. */
export interface Examples {
  examples: string[];
  /** Counted no further than `MOST_DISTINCT`. */
  distinct: number;
}

export const MOST_DISTINCT = 1000;

export interface BundleField extends Examples {
  name: string;
  items: number;
  isIncluded: boolean;
}

export interface BundleContents {
  /** Every field of the study's metadata, whether or not it leaves. */
  fields: BundleField[];
  /** The names that every bundle holds, since the figures are reported by them. */
  names: (Examples & { what: string })[];
}

export interface Published extends BundleContents {
  trajectories: number;
  labels: number;
  /** How many raters gave those. Others may only have been planned for. */
  labelers: number;
  verdicts: number;
  /** How many stretches of text were hidden. */
  masked: number;
  /** The key to the pseudonyms, which the bundle does not hold. */
  raters: { name: string; pseudonym: string }[];
  /** Where a rater's name is still written out in text that the bundle keeps. */
  mentions: { rater: string; place: string; excerpt: string }[];
}

export const publishingMethods = {
  /** Writes nothing. It lists what would leave, with examples that name no trajectory. */
  'publish.preview': takes({
    ...inStudy,
    fields: bundleOptionsSchema.shape.fields,
  })
    .needs('lead')
    .returns<BundleContents>(),
  /** Writes a study file that gives the same figures and does not say who the raters are. */
  'publish.write': takes({
    ...inStudy,
    path: z.string().min(1),
    ...bundleOptionsSchema.shape,
  })
    .needs('owner')
    .returns<Published>(),
};
