import { messageOf } from '../../core/util/errors.ts';
import { damagedError } from '../../db/integrity/damage.ts';
import type { Handlers } from '../runtime/dispatcher.ts';
import { runAside } from './run-aside.ts';

/** How V8 and SQLite word it. The error's class does not survive the way back from a worker. */
const BROKEN_JSON = /malformed JSON|JSON at position|not valid JSON|end of JSON input/;

/** When a method trips over JSON that the study holds, it looks for the damage and names it. */
export function namingDamage(handlers: Handlers): Handlers {
  const wrapped = Object.entries(handlers).map(([method, handler]) => [
    method,
    async (call: { study?: string }) => {
      try {
        return await (handler as (call: unknown) => unknown)(call);
      } catch (error) {
        if (call.study === undefined || !BROKEN_JSON.test(messageOf(error))) throw error;
        const faults = await runAside('findBrokenJson', [call.study]).catch(() => []);
        throw faults.length > 0 ? damagedError(faults) : error;
      }
    },
  ]);
  return Object.fromEntries(wrapped);
}
