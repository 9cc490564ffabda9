import { z } from 'zod';
import { isJsonObject, type Json, jsonSchema } from '../../../util/json.ts';
import { textOf } from '../../logs/json-text.ts';
import { nameSchema } from '../../logs/log-format.ts';
import { quote } from '../spelling.ts';
import type { Fields } from '../table.ts';
import type { RecordLayout } from './layout.ts';

const recordSchema = z.object({
  id: nameSchema,
  fields: z.record(z.string(), jsonSchema),
  metadata: z.record(z.string(), jsonSchema).nullish(),
  responses: z.record(
    z.string(),
    z.array(z.object({ value: jsonSchema, user_id: nameSchema, status: z.string().nullish() })),
  ),
  suggestions: z
    .record(
      z.string(),
      z.object({ value: jsonSchema, score: jsonSchema.optional(), agent: z.string().nullish() }),
    )
    .default({}),
});

const settingsSchema = z.object({
  questions: z.array(
    z.object({
      name: z.string(),
      settings: z.object({
        type: z.string(),
        options: z.array(z.object({ value: nameSchema })).default([]),
      }),
    }),
  ),
});

const SCALES = new Map([
  ['label_selection', 'nominal'],
  ['multi_label_selection', 'set'],
  ['rating', 'ordinal'],
  ['text', 'text'],
]);

export const argilla: RecordLayout = {
  name: 'Argilla',
  settingsFile: '.argilla/settings.json',
  matches: ({ fields, responses }) => isJsonObject(fields) && isJsonObject(responses),

  rowsOf(record, { options, settings }) {
    const { id, fields, metadata, responses, suggestions } = recordSchema.parse(record);
    const questions = settingsSchema.safeParse(settings).data?.questions;
    const described = { ...fields, ...metadata, id };
    const item = (options.item ?? ['id'])
      .map((name) => textOf(Reflect.get(described, name)))
      .join('/');

    const rowOf = (question: string, label: Json, more: Fields): Fields | string => {
      const declared = questions?.find(({ name }) => name === question)?.settings;
      const isStructured = [label].flat().some((part) => isJsonObject(part));
      if (isStructured)
        return `${quote(question)} is a ranking or a span, which Concord does not read`;
      const scale = declared ? SCALES.get(declared.type) : Array.isArray(label) ? 'set' : undefined;
      const order = declared?.options.map(({ value }) => value).join(';');
      return { item, question, label, ...more, scale, order, metadata };
    };

    const answers = Object.entries(responses).flatMap(([question, given]) =>
      given.map(({ value, user_id: rater, status }) => {
        if (status === 'draft')
          return `the answer of ${rater} to ${quote(question)} is an unsent draft`;
        // Argilla prefills a rater's form with the suggestion, so the label is not blind.
        const shown = Object.hasOwn(suggestions, question) ? 'verdicts' : undefined;
        return rowOf(question, status === 'discarded' ? 'skipped' : value, { rater, shown });
      }),
    );
    const verdicts = Object.entries(suggestions).map(([question, { value, score, agent }]) =>
      rowOf(question, value, {
        rater: agent || 'suggestion',
        kind: 'judge',
        confidence: typeof score === 'number' ? score : undefined,
      }),
    );
    return [...answers, ...verdicts];
  },
};
