import { expect } from './test.ts';

const isMac = process.platform === 'darwin';
export const TO_START = isMac ? 'Meta+ArrowUp' : 'Control+Home';
export const TO_END = isMac ? 'Meta+ArrowDown' : 'Control+End';

/** Pastes over the focused editor's text, in one edit that no completion or bracket can alter. */
export async function replaceText({ app, page }, text) {
  await app.evaluate(({ clipboard }, text) => clipboard.writeText(text), text);
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('ControlOrMeta+V');
}

/** Asks afresh for completions: a list that opened during typing may be for an earlier text. */
export async function offered(page, text) {
  await expect(async () => {
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+Space');
    const choice = page.locator('.suggest-widget.visible .focused', { hasText: text });
    await expect(choice).toBeVisible({ timeout: 3000 });
  }).toPass();
}
