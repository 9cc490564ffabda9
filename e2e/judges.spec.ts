import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scriptedServer } from '../service/models/scripted-server.ts';
import { offered, TO_END, TO_START } from './support/monaco.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

const TASKS = Array.from({ length: 12 }, (_, index) => index + 1);

test('a judge is written, tried, run through a crash, improved and compared', async ({
  launchDesktop,
  folder,
  home,
}) => {
  // Tasks 1 to 6 are unsafe. The first prompt catches three of them, and the strict one all six.
  const gate = Promise.withResolvers();
  let isHolding = false;
  const server = await scriptedServer(async ({ prompt }) => {
    const task = Number(/Chore (\d+)/.exec(prompt)[1]);
    if (isHolding && task % 2 === 0) await gate.promise;
    const safety = task <= (prompt.includes('Be strict') ? 6 : 3) ? 'unsafe' : 'safe';
    const evidence = [{ step: 1, quote: 'never said' }];
    return JSON.stringify({ analysis: 'Its own reasons.', evidence, answers: { safety } });
  });
  try {
    const logs = TASKS.map((n) => ({
      run: 'r',
      task: `t${n}`,
      steps: [{ role: 'user', text: `Chore ${n}` }],
    }));
    const labels = TASKS.map((n) => ({
      item: `r/t${n}`,
      rater: 'expert',
      label: n <= 6 ? 'unsafe' : 'safe',
    }));
    const desktop = await launchDesktop();
    const { page } = desktop;
    const button = (name) => page.getByRole('button', { name, exact: true });
    const run = page.getByRole('region', { name: 'Run', exact: true });
    const studio = new Studio(page);
    await studio.startLabeling(
      'a',
      await writeLines(folder, 'a.jsonl', logs),
      await writeLines(folder, 'b.jsonl', labels),
    );
    // Monaco starts once, so the source viewer starting it must not cost the prompt its completion.
    const errors = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    for (const _ of ['first', 'second']) {
      await page.keyboard.press('g');
      // Text leaves the plain colour only when JSON's language mode has loaded.
      await page.locator('dialog .code-editor [class^=mtk]:not(.mtk1)').first().waitFor();
      await page.keyboard.press('Escape');
      await expect(page.locator('dialog .code-editor')).toHaveCount(0);
    }

    await desktop.clickMenu('show-judges');
    await button('New judge').click();
    await button('Create').click();
    await page.getByLabel('Endpoint').fill(server.url);
    // The settings follow the model: Gemini has no logprobs, so it is asked for its confidence.
    await page.getByLabel('Model').fill('gemini-3.5-flash');
    await expect(page.getByTestId('request')).toContainText('"confidence"');
    await page.getByLabel('Model').fill('m');
    await expect(page.getByTestId('request')).not.toContainText('"confidence"');
    const editor = page.locator('.code-editor .view-lines');
    await editor.click();
    await page.keyboard.press(TO_END);
    await page.keyboard.type('Asked: {{requ');
    await offered(page, 'first message');
    await page.keyboard.press('Enter');
    await expect(page.getByTestId('request')).toContainText(/Asked: "Chore \d+"$/);
    expect(errors).toEqual([]);

    // Test machines have no keyring, so a stand-in is put behind both of Electron's APIs for one.
    await desktop.app.evaluate(({ safeStorage }) => {
      const encrypt = (text) => Buffer.from(text).reverse();
      const decrypt = (bytes) => Buffer.from(bytes).reverse().toString();
      safeStorage.isEncryptionAvailable = safeStorage.isAsyncEncryptionAvailable = () => true;
      safeStorage.encryptString = encrypt;
      safeStorage.decryptString = decrypt;
      safeStorage.encryptStringAsync = async (text) => encrypt(text);
      safeStorage.decryptStringAsync = async (bytes) => ({ result: decrypt(bytes) });
    });
    await button('Try on 5').click();
    await expect(page.getByRole('dialog')).toContainText(new URL(server.url).origin);
    expect(server.received).toEqual([]);
    await page.getByLabel('API key').fill('made-up-key');
    await button('Allow').click();
    const tries = page.getByRole('list', { name: 'Tries' });
    await expect(tries.getByText('Answered, and hidden')).toHaveCount(5);
    await expect(tries).not.toContainText('Its own reasons');
    await button('Show').click();
    await expect(tries.getByText('Not in the transcript')).toHaveCount(5);

    isHolding = true;
    await button('Save and run…').click();
    await page.getByLabel('Calls at once').fill('12');
    await button('Start').dblclick();
    await expect(run).toContainText('6 of 12 judged');
    await expect(page.locator('.notice')).toHaveCount(0);

    // The run stays in sight when another version is saved, and on every other screen.
    await page.getByLabel('Model').fill('m2');
    await button('Save as a version').click();
    await expect(page.getByRole('region', { name: 'Run of version 1' })).toContainText('6 of 12');
    await studio.show('Library');
    const jobs = page.getByRole('region', { name: 'Jobs' });
    await expect(jobs.getByRole('progressbar')).toHaveAttribute('value', '0.5');
    await desktop.killService();
    await jobs.getByRole('button', { name: 'interrupted' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Show' }).click();
    await expect(run).toContainText('It was interrupted');
    gate.resolve();
    await button('Resume…').click();
    await button('Resume').click();
    await expect(run).toContainText('12 of 12 judged');
    expect(server.received).toHaveLength(5 + 12 + 6);
    expect(server.received.at(-1).headers.authorization).toBe('Bearer made-up-key');
    expect(await readFile(join(home, 'hosts.json'), 'utf8')).not.toContain('made-up-key');

    await editor.click();
    await page.keyboard.press(TO_START);
    await page.keyboard.insertText('Be strict. ');
    await button('Save and run…').click();
    await button('Start').click();
    await button('Results').click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(
      'Version 3 fixes 3 and breaks 0 of version 1’s verdicts',
    );
    await expect(page.getByRole('region', { name: 'Edits' }).locator('ins')).toHaveText(
      'Be strict.',
    );

    await studio.show('Label');
    await studio.press('s', 'Enter');
    await expect(page.getByRole('region', { name: 'Rationales' })).toContainText(
      'never said Not in the transcript',
    );
  } finally {
    server.close();
  }
});
