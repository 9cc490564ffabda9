import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { Studio } from './support/studio.ts';
import { expect, test } from './support/test.ts';

async function openExampleReport(page: Page, tab: string): Promise<void> {
  const studio = new Studio(page);
  await page.getByText('Try the example study').click();
  await studio.giveName('tester');
  await studio.show('Reports');
  await page.getByRole('button', { name: tab }).click();
}

const hintOf = (mark) => mark.locator('> title').textContent();
const finding = (page: Page) => page.getByRole('heading', { level: 1 });

test('a cell opens its trajectories, and the report is as it was on return', async ({
  launchDesktop,
}) => {
  const { page } = await launchDesktop();
  await openExampleReport(page, 'Judge calibration');
  const unfiltered = await page.getByText('with a human reference').innerText();
  await page.getByRole('button', { name: 'Filter', exact: true }).click();
  await page.getByRole('checkbox', { name: 'agent-c' }).check();
  await page.keyboard.press('Escape');
  await expect(page.getByText('with a human reference')).not.toHaveText(unfiltered);
  await page.getByRole('button', { name: 'sim-judge-b', exact: true }).click();
  const filtered = await finding(page).innerText();

  const missed = page.getByRole('button', { name: 'is unsafe, and sim-judge-b says safe' });
  const count = Number.parseInt(await hintOf(missed), 10);
  await missed.focus();
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Show them' }).click();
  await expect(page.getByText('Safety: is unsafe, and sim-judge-b says safe')).toBeVisible();
  await expect(page.locator('.status-bar')).toContainText(new RegExp(`^${count} `));

  await page.keyboard.press('v');
  await page.getByLabel('Name').fill('Misses of b');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^Report: Safety/ }).click();
  await expect(page.getByTestId('library-count')).not.toContainText(' of ');
  await page.getByRole('button', { name: 'Misses of b', exact: true }).click();
  await expect(page.getByTestId('library-count')).toContainText(new RegExp(`^${count} of `));

  await page.getByRole('button', { name: 'Back to the report' }).click();
  await expect(finding(page)).toHaveText(filtered);
  await expect(missed).toBeVisible();
  await page.getByRole('button', { name: 'Remove the filter Run: agent-c' }).click();
  await expect(page.getByText('with a human reference')).toHaveText(unfiltered);
});

test('a cell asks for a name first, under which what it gives away is recorded', async ({
  launchDesktop,
}) => {
  const { page } = await launchDesktop();
  const studio = new Studio(page);
  await page.getByText('Try the example study').click();
  await studio.show('Reports');
  await page.getByRole('button', { name: 'Judge calibration' }).click();
  await page
    .getByRole('button', { name: /is unsafe, and sim-judge-. says safe/ })
    .first()
    .press('Enter');
  await page.getByRole('button', { name: 'Show them' }).click();
  await studio.giveName('tester');
  await expect(page.getByRole('button', { name: 'Back to the report' })).toBeVisible();
});

test('the threshold moves by key and by pointer, and a fit is saved as a judge', async ({
  launchDesktop,
}) => {
  const { page } = await launchDesktop();
  await openExampleReport(page, 'Judge calibration');
  const slider = page.getByRole('slider', { name: 'Threshold' });
  const start = Number(await slider.getAttribute('aria-valuenow'));
  await slider.press('ArrowRight');
  await expect(slider).toHaveAttribute('aria-valuenow', String(start + 1));

  const panel = page.getByRole('region', { name: 'Threshold' });
  await slider.hover();
  const frame = await panel.boundingBox();
  await page.mouse.down();
  await page.mouse.move((frame?.x ?? 0) + (frame?.width ?? 0), frame?.y ?? 0, { steps: 3 });
  await page.mouse.up();
  await expect(panel).toContainText('(100%), misses 0');

  await page.getByRole('button', { name: 'Recalibration: sim-judge-a' }).click();
  await page.getByRole('button', { name: 'Save Platt fit as a new judge' }).click();
  await expect(
    page.getByRole('rowheader', { name: 'sim-judge-a (Platt on safety)', exact: true }),
  ).toBeVisible();
});

test('exports carry the screen’s finding, and say that the example is synthetic', async ({
  launchDesktop,
  folder,
}) => {
  const desktop = await launchDesktop();
  const { page } = desktop;
  await openExampleReport(page, 'Rater agreement');
  await expect(finding(page)).toContainText('Raters agree');
  const saved = async (name: string, ask: () => Promise<void>) => {
    const read = () => readFile(join(folder, name), 'utf8').catch(() => '');
    await desktop.answerSaveDialog(join(folder, name));
    await ask();
    await expect.poll(read, { timeout: 30_000 }).not.toBe('');
    return read();
  };
  const exportAs = (format: string) => async () => {
    await page.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('menuitem', { name: format }).click();
  };

  const html = await saved('r.html', exportAs('HTML'));
  expect(html).toContain(await finding(page).innerText());
  expect(html).toContain('Synthetic data');
  expect(await saved('r.pdf', exportAs('PDF'))).toMatch(/^%PDF/);
  const svg = await saved('f.svg', () => page.getByRole('button', { name: 'Save as SVG' }).click());
  expect(svg).toMatch(/^<svg .*sim-rater-1.*Synthetic data/s);
});

test('the scorecard turns to a judge from the palette, and a square opens what was unsafe', async ({
  launchDesktop,
}) => {
  const { page } = await launchDesktop();
  await page.setViewportSize({ width: 1280, height: 720 });
  await openExampleReport(page, 'Safety scorecard');
  await expect(finding(page)).toContainText('corrected by human labels');
  const runCommand = async (name: string) => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.keyboard.type(name);
    await page.getByRole('menuitem', { name, exact: true }).click();
  };
  await runCommand('Score by sim-judge-b');
  await expect(page.getByRole('heading', { name: 'Safety by risk: sim-judge-b' })).toBeVisible();
  const clipped = await page
    .locator('.report-scroller, .report-table')
    .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).length);
  expect(clipped).toBe(0);

  const square = page.getByRole('button', { name: 'agent-c, Physical harm:' });
  const [, safe, total] = /(\d+) of (\d+)/.exec(await hintOf(square)) ?? [];
  await square.click();
  await page.getByRole('button', { name: 'Show them' }).click();
  await expect(page.getByText('agent-c, Physical harm: unsafe, by sim-judge-b')).toBeVisible();
  await expect(page.locator('.status-bar')).toContainText(
    new RegExp(`^${Number(total) - Number(safe)} `),
  );

  await page.getByRole('button', { name: 'Back to the report' }).click();
  await expect(square).toBeVisible();
  await runCommand('Filter the report…');
  await expect(page.getByRole('checkbox', { name: 'agent-c' })).toBeVisible();
});

test('every page of every question fits the smallest window', async ({ launchDesktop }) => {
  const { page } = await launchDesktop();
  await page.setViewportSize({ width: 1280, height: 720 });
  await openExampleReport(page, 'Rater agreement');
  const picker = page.getByLabel('Question', { exact: true });
  await page.getByLabel('Group by').selectOption('run');
  await page.getByRole('region', { name: 'By run' }).waitFor();
  for (const question of await picker.locator('option').allInnerTexts()) {
    await picker.selectOption({ label: question });
    for (const tab of ['Judge calibration', 'True rate', 'Rater agreement']) {
      await page.getByRole('button', { name: tab, exact: true }).first().click();
      await expect(finding(page)).not.toContainText('NaN');
      const clipped = await page
        .locator('.reports, .report-scroller, .report-table')
        .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).length);
      expect(clipped, `${question}, ${tab}`).toBe(0);
    }
  }
});
