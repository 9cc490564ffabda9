import { messageOf } from '../../core/util/errors.ts';
import { damagedError } from '../../db/integrity/damage.ts';
import { UNREADABLE } from '../../db/integrity/unreadable.ts';
import { runTask } from '../runtime/pool.ts';

/** As Concord and SQLite word it. An error's class does not survive the way back from a worker. */
const IS_UNREADABLE = new RegExp(`^${UNREADABLE}|malformed JSON`);

/** When `work` fails on a value that cannot be read, this looks for its row and names it. */
export async function withDamageNamed(study: string | undefined, work: () => unknown) {
  try {
    return await work();
  } catch (error) {
    if (study === undefined || !IS_UNREADABLE.test(messageOf(error))) throw error;
    const faults = await runTask('backups.findUnreadable', { path: study }, {}).catch(() => []);
    throw faults.length > 0 ? damagedError(faults) : error;
  }
}
