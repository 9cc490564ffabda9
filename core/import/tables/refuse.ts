import { ConcordError } from '../../util/errors.ts';

/** Gives up on a row or a question. The caller adds the place and turns it into a rejection. */
export function refuse(reason: string): never {
  throw new ConcordError('unusable-input', reason);
}
