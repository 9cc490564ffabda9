import type { Page } from '@playwright/test';

/** Adds to `faults` each uncaught error and CSP violation of a page, since it began to load. */
export async function watchForFaults(page: Page, faults: string[]): Promise<void> {
  const noteError = (error: Error) => faults.push(error.stack || error.message);
  const noteViolation = (message: { text(): string }) => {
    if (/Content Security Policy/i.test(message.text())) faults.push(message.text());
  };
  (await page.pageErrors()).forEach(noteError);
  (await page.consoleMessages()).forEach(noteViolation);
  page.on('pageerror', noteError);
  page.on('console', noteViolation);
}
