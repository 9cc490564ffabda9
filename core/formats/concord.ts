import { z } from 'zod';
import { jsonSchema } from '../json.ts';
import { stepSchema, toolCallSchema, trajectorySchema } from '../trajectory.ts';
import { textOf } from './json-text.ts';
import { keywordSchema, type LogFormat, nameSchema } from './log-format.ts';

/** Scripts write this format too, so it takes a little more than Concord itself writes. */
const callSchema = toolCallSchema.extend({
  arguments: jsonSchema.default({}),
  result: jsonSchema.default(null).transform((result) => (result === null ? null : textOf(result))),
  isError: z
    .boolean()
    .transform((isError) => isError || undefined)
    .optional(),
});

const looseStepSchema = stepSchema.extend({
  role: keywordSchema
    .transform((role) => (role === 'tool' ? 'environment' : role))
    .pipe(stepSchema.shape.role),
  text: z.preprocess((text) => text ?? '', z.string()),
  toolCalls: z.preprocess((calls) => calls ?? [], z.array(callSchema)),
  // Text under this name would otherwise be dropped without a word.
  content: z.never({ error: 'a step holds its words in "text"' }).optional(),
});

const recordSchema = trajectorySchema.extend({
  id: nameSchema.optional(),
  run: nameSchema.optional(),
  task: nameSchema,
  trial: z.union([z.string(), z.number()]).transform(String).default(''),
  steps: z.array(looseStepSchema),
  images: z.record(z.string(), z.object({ mediaType: z.string(), base64: z.string() })).default({}),
});

export const concord: LogFormat = {
  name: 'Concord',
  neutralFields: ['id', 'run', 'task', 'trial', 'suite', 'context', 'steps', 'metadata'],
  matches: (record) => 'steps' in record && ('run' in record || 'task' in record),

  read(record, source) {
    const { id, run, images, ...trajectory } = recordSchema.parse(record);
    for (const [hash, { mediaType, base64 }] of Object.entries(images)) {
      if (source.keepImage(mediaType, base64).hash !== hash) {
        throw new Error(`images.${hash}: the bytes do not have this SHA-256`);
      }
    }
    // The record's own run wins, or an export would not come back as the same trajectories.
    return { loggedId: id, trajectory: { run: run ?? source.run ?? 'concord', ...trajectory } };
  },
};
