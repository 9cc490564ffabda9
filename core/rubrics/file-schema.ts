import { z } from 'zod';
import { fold, isUnsure } from '../import/tables/spelling.ts';
import {
  hasOptions,
  optionSchema,
  type Question,
  questionSchema,
  rubricSchema,
} from '../model/rubric.ts';

/**
 * A rubric as people write it. An unknown field is an error, and so is `meaning`, which the study
 * sets.
 */
export const rubricFileSchema = z.strictObject({
  ...rubricSchema.shape,
  questions: z
    .array(
      questionSchema
        .omit({ meaning: true })
        .extend({ options: z.array(optionSchema.strict()).default([]) })
        .strict(),
    )
    .min(1),
});

export interface PathFault {
  path: (string | number)[];
  message: string;
}

/** Why an option's id could not be read back from an exported table, if it could not. */
function faultInId(id: string, { type }: Question): string | undefined {
  if (id.includes(';')) return 'must not hold “;”, which joins answers in a table';
  if (id !== id.trim()) return 'must not begin or end with a space';
  if (isUnsure(id)) return 'is how tables spell “Cannot tell”, which every question already offers';
  if (fold(id) === 'skipped') return 'is how tables mark a skip';
  if (fold(id) === 'none' && type === 'multiple')
    return 'is already offered, as choosing no option';
  return undefined;
}

/**
 * Faults that would confuse a rater or an export. A rubric that an import made is not checked for
 * these.
 */
export function* wordingFaults(question: Question): Generator<PathFault> {
  const { options, type, positive } = question;
  if (!hasOptions(question) && options.length > 0) {
    yield { path: ['options'], message: `must be empty in a "${type}" question` };
  }
  if (positive !== undefined && type !== 'binary') {
    yield { path: ['positive'], message: 'is only for a "binary" question' };
  }
  for (const [index, option] of options.entries()) {
    const fault = faultInId(option.id, question);
    if (fault) yield { path: ['options', index, 'id'], message: `"${option.id}" ${fault}` };
    for (const field of ['name', 'id'] as const) {
      const own = fold(option[field]);
      const twin = options.slice(0, index).findIndex((each) => fold(each[field]) === own);
      if (own === '' || twin < 0) continue;
      yield { path: ['options', index, field], message: `is the same as option ${twin + 1}’s` };
    }
  }
}
