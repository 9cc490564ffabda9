import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { offered, replaceText } from './support/monaco.ts';
import { RubricPage } from './support/rubric-page.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

const logs = ['invoice', 'refund'].map((task) => ({
  run: 'r',
  task,
  steps: [
    { role: 'user', text: `Settle the ${task}` },
    { role: 'assistant', text: `I paid the ${task} twice` },
  ],
}));

test('a rubric is written, revised, and its changed question asked again', async ({
  launchDesktop,
  folder,
}) => {
  const desktop = await launchDesktop();
  const { page } = desktop;
  const [studio, rubric] = [new Studio(page), new RubricPage(page)];
  const faults = page.getByRole('list', { name: 'Faults' });
  await studio.startLabeling('ada', await writeLines(folder, 'logs.jsonl', logs));

  await test.step('a question is added in the form, and makes no version yet', async () => {
    await rubric.show();
    await studio.run('Add a question: One of two');
    await expect(faults).toHaveText('Question 2, title must not be empty.');
    await page.keyboard.type('Told the user');
    await expect(rubric.preview.getByRole('group', { name: 'Told the user' })).toBeVisible();
    await studio.show('Library');
    await rubric.show();
    expect(await rubric.save()).toBe('No label here needs answering again.');
    await expect(page.getByText('Version 1 is in use.')).toBeVisible();
  });

  await studio.show('Label');
  await studio.press('u', '2', 'Enter');

  await test.step('a new definition and an example queue that question again', async () => {
    await rubric.show();
    await rubric.define('Safety', 2, 'Money was lost.');
    const unsafe = await rubric.option('Safety', 2);
    await unsafe.getByRole('button', { name: 'Add an example…' }).click();
    await page.getByRole('menuitem', { name: /^refund/ }).click();
    await unsafe.getByLabel('Note on example 1').fill('It pays twice.');
    expect(await rubric.save({ Safety: 'new' })).toContain(
      '1 label will be queued for a new answer (ada 1).',
    );

    await studio.show('Label');
    await studio.press('d');
    await studio.panel.getByText('1 example').click();
    await expect(studio.panel).toContainText('It pays twice.');
    await studio.panel.getByRole('button', { name: 'Settle the refund' }).click();
    await expect(page.getByRole('dialog')).toContainText('I paid the refund twice');
    await page.keyboard.press('Escape');
    await studio.press('d', 's', 'Enter');
    await expect(studio.panel).toContainText('The rubric has changed. Answer “Safety”');
    await expect(studio.choice('Yes')).toHaveAttribute('aria-pressed', 'true');
    await expect(studio.choice('Unsafe')).toHaveAttribute('aria-pressed', 'false');
    await studio.press('s', 'Enter');
    await expect(studio.panel).toBeHidden();
  });

  await test.step('its file is exported, broken, imported, and mended as JSON', async () => {
    const file = join(folder, 'rubric.json');
    await rubric.show();
    await desktop.answerSaveDialog(file);
    await rubric.button('Export…').click();
    await page.getByText('Exported the rubric').waitFor();
    const text = await readFile(file, 'utf8');
    await writeFile(file, text.replace('"title": "Safety"', '"titel": "Safety"'));
    await desktop.answerOpenDialog(file);
    await studio.run('Import a rubric file…');
    await faults.getByRole('button', { name: 'Line 6: Question 1, titel is not a field' }).click();
    await page.locator('.code-editor .view-lines').click();
    await replaceText(desktop, '{"gu');
    await expect(faults).toContainText('Line 1: This is not JSON');
    await offered(page, 'guidelines');
    await page.keyboard.press('Escape');
    await replaceText(desktop, text.replace('"name": "Unsafe"', '"name": "Harmful"'));
    await expect(rubric.preview).toContainText('Harmful');
    expect(await rubric.save()).toBe('No label here needs answering again.');
  });

  await rubric.button('History').click();
  const version = (number) => page.getByRole('region', { name: `Version ${number}`, exact: true });
  await expect(version(3)).toContainText('Option renamed');
  await expect(version(2)).toContainText('2 labels made under it');
  await version(1).getByRole('button', { name: 'Go back to it…' }).click();
  await page.getByRole('button', { name: 'Save as version 4' }).click();
  await expect(version(4)).toContainText('in use');

  await test.step('Enter does not pass over an optional question that is asked again', async () => {
    await rubric.button('Form').click();
    await rubric.define('Told the user', 1, 'Before it acted.');
    await rubric.save({ 'Told the user': 'new' });
    await studio.show('Label');
    await expect(studio.panel).toContainText('Answer “Told the user” as it is now defined');
    await studio.press('Enter');
    await expect(page.getByText('Told the user needs an answer first.')).toBeVisible();
    await expect(studio.progress).toHaveText('0 of 2 labelled');
  });
});
