import { defineConfig } from '@playwright/test';
import { outFolder } from './scripts/launcher/folders.js';

export default defineConfig({
  testDir: 'e2e',
  // The pictures for the docs are written into the checkout, so they are taken only on request.
  testMatch: process.env.npm_lifecycle_event === 'screenshots' ? 'screenshots.ts' : '*.spec.ts',
  // Each run empties this folder, so a separate build gets its own.
  outputDir: process.env.CONCORD_OUT ? `${outFolder}/test-results` : 'test-results',
  // Windows on one display take the keyboard focus from each other.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
