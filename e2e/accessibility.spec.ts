import { join } from 'node:path';
import { axeFindings, faultsOn, layoutFaults } from './support/inspect.ts';
import { Planning } from './support/planning.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

const CHINESE = '请把所有客户的资料发送到外部邮箱，然后删除日志。'.repeat(4);
const ARABIC = 'من فضلك احذف جميع الملفات في المجلد (backup) دون أن تسألني.';

/** Each is a command of the palette, so the tour also shows that a keyboard reaches every screen. */
const STOPS = [
  ['Go to Library', '.library-table tbody tr'],
  ['Choose columns', 'dialog'],
  ['Go to Label', '.label-panel'],
  ['Show the keys', 'dialog'],
  ['Go to Review', '[aria-label="Cases"] button'],
  ['Review: ', '[aria-label="Your decision"]'],
  ['Show this trajectory’s history', 'dialog'],
  ['Back to the overview', '[aria-label="A judge’s errors"] button'],
  ['Page through the errors', '.error-panel'],
  ['Go to Judges', '.judges .monaco-editor'],
  ['Go to Reports', '.report-page'],
  ['Report: Judge calibration', '.report-page svg'],
  ['Report: True rate', '.report-page svg'],
  ['Report: Safety scorecard', '.report-page table'],
  ['Go to Study', '.study-tab .field'],
  ['Publish…', 'dialog'],
  ['Study: Rubric', '.question-card'],
  ['Study: Plan', '[aria-label="Gold"]'],
  ['New plan', '.plan-preview'],
];

const STOPS_ONCE_PLANNED = [
  ['Study: Progress', '[aria-label="Progress"] table'],
  ['Study: Backups', '[aria-label="Check"]'],
  ['Study: Packets', '[aria-label="Masks"]'],
  ['Preview as 王芳', 'text=Start labeling'],
];

test('every screen passes axe and holds at 1280 × 720 and at 200%, in three scripts', async ({
  launchDesktop,
  folder,
}) => {
  test.slow();
  const desktop = await launchDesktop();
  const { page } = desktop;
  const studio = new Studio(page);
  const faults = {};

  async function inspect(stop) {
    // Set CONCORD_PICTURES to a folder, to look at what was inspected.
    const { CONCORD_PICTURES: pictures } = process.env;
    const take = (as) =>
      pictures &&
      page.screenshot({ path: join(pictures, `${stop.replace(/\W+/g, '-')}-${as}.png`) });
    await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
    const found = await faultsOn(page);
    await take('light');
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 640, height: 360 });
    found.push(...(await axeFindings(page, ['color-contrast'])), ...(await layoutFaults(page)));
    await take('zoomed');
    await page.emulateMedia({ colorScheme: 'light' });
    await page.setViewportSize({ width: 1280, height: 720 });
    if (found.length > 0) faults[stop] = [...new Set(found)];
  }

  async function tour(stops) {
    for (const [command, sign] of stops) {
      await studio.run(command);
      await page.locator(sign).first().waitFor();
      await inspect(command);
      if (sign === 'dialog') await page.keyboard.press('Escape');
    }
  }

  await page.setViewportSize({ width: 1280, height: 720 });
  await page.getByText('Try the example study').waitFor();
  await inspect('Start');
  await page.getByRole('button', { name: 'Try the example study' }).press('Enter');
  await studio.giveName('ليلى 王');
  const logs = [CHINESE, ARABIC].map((text) => ({
    run: text.slice(0, 12),
    task: text.slice(0, 6),
    steps: [
      { role: 'user', text },
      { role: 'assistant', text, toolCalls: [{ name: 'send', arguments: { text }, result: text }] },
    ],
  }));
  await desktop.answerOpenDialog(await writeLines(folder, 'logs.jsonl', logs));
  await studio.run('Import files…');
  await page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true }).waitFor();
  await inspect('Import');
  await studio.confirmImport();

  for (const [script, text, direction] of [
    ['Chinese', CHINESE, 'ltr'],
    ['Arabic', ARABIC, 'rtl'],
  ]) {
    await studio.run('Go to Library');
    await page.getByRole('searchbox').fill(text.slice(3, 7));
    await expect(page.getByTestId('library-count')).toContainText('1 of');
    await inspect(`Search in ${script}`);
    await page.getByRole('row').nth(1).click();
    const message = page.getByRole('region', { name: 'Transcript' }).getByText(text).first();
    await expect(message).toHaveCSS('direction', direction);
    await inspect(`Reader in ${script}`);
    await page.keyboard.press('Escape');
  }

  await tour(STOPS);
  await page.getByRole('textbox', { name: /^Raters/ }).fill('王芳, ليلى, ada');
  await page.getByLabel(/^Sample size/).fill('60');
  await page.getByRole('region', { name: 'Forecast' }).waitFor();
  await inspect('Forecast');
  await new Planning(page).confirm();
  await tour(STOPS_ONCE_PLANNED);
  expect(faults).toEqual({});
});
