import { ConcordError } from '../../core/util/errors.ts';

/** How the message begins, which is all that tells this error apart once a worker has sent it. */
export const UNREADABLE = 'The study holds something that cannot be read';

/** A stored value is not what its column should hold. Whoever knows the row adds its name. */
export class UnreadableError extends ConcordError {
  readonly reason: string;

  constructor(reason: string) {
    super('damaged', `${UNREADABLE} (${reason}). Restore a backup.`);
    this.reason = reason;
  }
}
