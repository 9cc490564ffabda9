import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{core,db,service,electron,cli,server,renderer,fixtures,scripts}/**/*.test.{ts,tsx}'],
    // Tests share nothing but modules, and loading those afresh for each file slows the run.
    isolate: false,
    // Spares each command line that a test starts from stripping the same types again.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/node') },
    unstubEnvs: true,
    maxWorkers: '100%',
    // Only to end a hang. No test is timed, and a busy machine can be ten times slower.
    testTimeout: 120_000,
  },
});
