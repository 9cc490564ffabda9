import { createClient } from '../core/contract/client.ts';
import type { Client } from '../core/contract/index.ts';
import { createService } from '../service/index.ts';

/** The command line's door: the service in this process, closed whatever happens. */
export async function withService<Result>(
  work: (call: Client) => Promise<Result>,
): Promise<Result> {
  const service = createService();
  try {
    return await work(createClient(service.dispatch));
  } finally {
    await service.close();
  }
}
