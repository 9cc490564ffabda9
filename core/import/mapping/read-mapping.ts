import { z } from 'zod';
import { messageOf, type Outcome } from '../../util/errors.ts';
import { type Mapping, mappingSchema } from './schema.ts';

/** Reads a mapping that was saved or typed. A fault names its key. */
export function readMapping(text: string): Outcome<Mapping> {
  try {
    return { ok: true, value: mappingSchema.parse(JSON.parse(text.replace(/^\ufeff/, ''))) };
  } catch (error) {
    const message = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    return { ok: false, error: { code: 'unusable-input', message } };
  }
}
