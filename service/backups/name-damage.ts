import { messageOf } from '../../core/util/errors.ts';
import { damagedError } from '../../db/integrity/damage.ts';
import { runTask } from '../runtime/pool.ts';

/** How V8 and SQLite word it. The error's class does not survive the way back from a worker. */
const BROKEN_JSON = /malformed JSON|JSON at position|not valid JSON|end of JSON input/;

/** When `work` fails on JSON that the study holds, this looks for the damage and names it. */
export async function withDamageNamed(study: string | undefined, work: () => unknown) {
  try {
    return await work();
  } catch (error) {
    if (study === undefined || !BROKEN_JSON.test(messageOf(error))) throw error;
    const faults = await runTask('backups.findBrokenJson', { path: study }, {}).catch(() => []);
    throw faults.length > 0 ? damagedError(faults) : error;
  }
}
