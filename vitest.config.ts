import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{core,db,service,electron,cli,renderer,fixtures,scripts}/**/*.test.{ts,tsx}'],
    testTimeout: 30_000,
  },
});
