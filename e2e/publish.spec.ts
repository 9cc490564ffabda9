import { join } from 'node:path';
import { createClient } from '../core/contract/client.ts';
import { textIn } from '../db/text/test-support.ts';
import { faultPath, samplePath } from '../fixtures/corpus.ts';
import { faultsOn } from './support/inspect.ts';
import { Studio } from './support/studio.ts';
import { expect, test } from './support/test.ts';

test('the lead sees and chooses what is published, and removes an import for good', async ({
  launchDesktop,
  folder,
}) => {
  const desktop = await launchDesktop();
  const { page } = desktop;
  const studio = new Studio(page);
  const call = createClient(desktop.dispatch);
  await studio.startLabeling('ada', faultPath('private-fields.jsonl'), samplePath('r-judge.json'));
  const [{ path: study }] = await call('study.recent', {});
  const dialog = page.getByRole('dialog');

  await studio.show('Study');
  await studio.run('Publish…');
  const field = (name) => dialog.getByRole('listitem').filter({ hasText: name });
  await expect(field('scenario').getByRole('checkbox')).toBeChecked();
  await expect(field('user_email')).toContainText('PRIVATE0@example.com');
  await expect(field('user_email').getByRole('checkbox')).not.toBeChecked();
  await field('cwd').getByRole('checkbox').check();
  await dialog.getByLabel('Include the transcripts').check();
  await dialog.getByLabel('Your own pattern').fill('hello \\d+');
  await page.keyboard.press('Enter');
  await expect(dialog.getByLabel('hello \\d+')).toBeChecked();
  expect(await faultsOn(page)).toEqual([]);
  const bundle = join(folder, 'bundle.concord');
  await desktop.answerSaveDialog(bundle);
  await dialog.getByRole('button', { name: 'Save the bundle…' }).click();
  await dialog.getByRole('button', { name: 'Done' }).click();
  const published = textIn(bundle);
  expect(new Set(published.match(/PRIVATE.|hello \d/g))).toEqual(new Set(['PRIVATE/']));

  await call('backups.take', { study });
  await page.getByRole('region', { name: 'Imports' }).getByRole('button').click();
  await dialog.getByLabel('Also delete this study’s backups').check();
  await dialog.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByText('Deleted 1 backup, and took a new one.')).toBeVisible();
  expect((await call('backups.list', { study })).backups).toMatchObject([{ trajectories: 0 }]);
});
