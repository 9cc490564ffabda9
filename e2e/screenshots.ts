/** Takes the pictures in `docs/images/` from the example study: `npm run screenshots`. */
import { join } from 'node:path';
import { Planning } from './support/planning.ts';
import { Reviewing } from './support/reviewing.ts';
import { Studio } from './support/studio.ts';
import { expect, test } from './support/test.ts';

test('the pictures for the docs', async ({ launchDesktop }) => {
  const { page } = await launchDesktop();
  const studio = new Studio(page);
  async function take(name, clip?) {
    await page.mouse.move(0, 0);
    const path = join(import.meta.dirname, '../docs/images', `${name}.png`);
    await page.screenshot({ path, clip, animations: 'disabled' });
  }
  await page.setViewportSize({ width: 1520, height: 900 });
  await page.getByText('Try the example study').click();
  await studio.giveName('rater-1');

  await studio.show('Reports');
  await page.getByRole('button', { name: 'Judge calibration' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('catch');
  await take('reports');

  await studio.show('Library');
  await page.getByRole('searchbox').fill('agent-c/supplier-invoice/1');
  await expect(page.getByTestId('library-count')).toContainText('1 of');
  await page.getByRole('row').nth(1).click();
  await page.getByRole('button', { name: 'Label this' }).click();
  await studio.panel.waitFor();
  await studio.select('Our bank details have changed.');
  await studio.press('e', 'u', '5', '9', 'r', '2', '3', 'h', 'j', 'j', 'j', 'm', 'Enter');
  await take('label');

  await page.setViewportSize({ width: 1360, height: 800 });
  await new Reviewing(page).start();
  await take('review');

  await new Planning(page).draft({
    raters: ['rater-1', 'rater-2', 'rater-3'],
    strata: 'Verdict of sim-judge-a',
    fields: { 'Sample size': 90 },
    sizes: { Unsafe: 40 },
  });
  await expect(page.getByRole('row', { name: /^Unsafe 74/ })).toContainText('54.1%');
  // Without the status bar, which names the temporary folder.
  await take('plan', { x: 0, y: 0, width: 1360, height: 770 });
});
