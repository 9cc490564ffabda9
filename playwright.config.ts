import { defineConfig } from '@playwright/test';
import { outFolder } from './scripts/launcher/folders.js';

/** These run only by name: one writes pictures into the checkout, and one takes minutes. */
const onRequest: Record<string, string> = {
  screenshots: 'screenshots.ts',
  'test:installs': 'installs.ts',
};

export default defineConfig({
  testDir: 'e2e',
  testMatch: onRequest[process.env.npm_lifecycle_event ?? ''] ?? '*.spec.ts',
  // Each run empties this folder, so a separate build gets its own.
  outputDir: process.env.CONCORD_OUT ? `${outFolder}/test-results` : 'test-results',
  // Windows on one display share the focus and the clipboard, so each worker needs its own.
  workers: process.env.CONCORD_XVFB ? 2 : 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
