import { z } from 'zod';
import { raterNameSchema, takes } from './define.ts';

export const preferencesSchema = z.object({
  rater: raterNameSchema.nullable().default(null),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  /** Newest first. */
  recentStudies: z.array(z.string()).default([]),
  /** By path, what each of those was called when it was last opened or renamed here. */
  studyNames: z.record(z.string(), z.string()).default({}),
  /** The study and screen to come back to at the next launch. */
  resume: z.object({ study: z.string(), screen: z.string() }).nullable().default(null),
});

export type Preferences = z.infer<typeof preferencesSchema>;

export const appMethods = {
  'preferences.get': takes({}).needs('owner').returns<Preferences>(),
  'preferences.set': takes({
    rater: raterNameSchema.optional(),
    theme: preferencesSchema.shape.theme.unwrap().optional(),
    resume: preferencesSchema.shape.resume.unwrap().optional(),
  })
    .needs('owner')
    .returns<Preferences>(),
};
