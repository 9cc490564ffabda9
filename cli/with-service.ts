import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createClient } from '../core/contract/client.ts';
import type { Client } from '../core/contract/index.ts';
import { warnOfSharedPlace } from '../core/exchange/describe.ts';
import { isJsonObject } from '../core/util/json.ts';
import { sharedPlaceOf } from '../service/exchange/shared-place.ts';
import { createService } from '../service/index.ts';
import { interrupted, onInterrupt } from './interrupt.ts';
import { showProgress } from './progress.ts';
import { tell } from './terminal.ts';

const checkedStudies = new Set<string>();

function warnOnceOfPlace(study: string): void {
  if (checkedStudies.has(study) || !existsSync(study)) return;
  checkedStudies.add(study);
  const place = sharedPlaceOf(study);
  if (place) tell(`Warning: ${warnOfSharedPlace(place)}`);
}

/** The command line's transport: the service in this process, closed whatever happens. */
export async function withService<Result>(
  work: (call: Client) => Promise<Result>,
  home?: string,
): Promise<Result> {
  const service = createService({ home });
  const call = createClient(async (method, params) => {
    if (isJsonObject(params) && typeof params.study === 'string') {
      warnOnceOfPlace(resolve(params.study));
    }
    // The one call that the cleanup after a signal makes.
    if (method === 'job.cancel') return service.dispatch(method, params);
    const outcome = interrupted.aborted
      ? undefined
      : await service.dispatch(method, params, interrupted);
    // The process is about to end, so the command must neither go on nor report the cut as a fault.
    return outcome && !interrupted.aborted ? outcome : new Promise<never>(() => {});
  });
  const stopShowing = showProgress(service);
  function close(): Promise<void> {
    stopShowing();
    return service.close();
  }
  return onInterrupt(close, () => work(call).finally(close));
}
