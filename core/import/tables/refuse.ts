import { ConcordError } from '../../util/errors.ts';

/** Rejects a row or a question. The caller adds the location. */
export function refuse(reason: string): never {
  throw new ConcordError('unusable-input', reason);
}
