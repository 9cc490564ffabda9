import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ConcordError } from '../../core/util/errors.ts';
import { startServer } from '../../server/server.ts';
import { createService } from '../../service/index.ts';
import { defaultHome } from '../../service/runtime/home.ts';

/** Serves the interface on loopback and prints its address. Resolves after a signal stops it. */
export async function serve({ study, port }: { study?: string; port?: number }): Promise<void> {
  const bundleFolder = join(import.meta.dirname, '../renderer');
  if (!existsSync(join(bundleFolder, 'index.html'))) {
    throw new ConcordError(
      'not-found',
      'The interface is not built. Run "npm run concord -- serve".',
    );
  }
  // The listeners stay, because Ctrl+C arrives twice: from the terminal and from the launcher.
  const stopped = new Promise((stop) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  });
  const home = defaultHome();
  const service = createService({ home });
  try {
    const server = await startServer({
      dispatch: service.dispatch,
      subscribe: service.subscribe,
      bundleFolder,
      studiesFolder: join(home, 'studies'),
      launchStudy: study && resolve(study),
      port,
    });
    console.error('Open this address in a browser. Keep it private; press Ctrl+C to stop.');
    console.log(server.url);
    await stopped;
    await server.close();
  } finally {
    await service.close();
  }
}
