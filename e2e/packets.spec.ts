import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createClient } from '../core/contract/client.ts';
import { waitForJob } from '../core/jobs/job.ts';
import { Packets } from './support/packets.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

test('a packet goes out masked, is labelled, survives an update, and is merged', async ({
  launchDesktop,
  folder,
}) => {
  const desktop = await launchDesktop();
  const { page, app } = desktop;
  const [studio, packets] = [new Studio(page), new Packets(desktop)];
  const call = createClient(desktop.dispatch);
  const { path: study } = await call('study.create', { name: 'Mail' });
  const steps = [
    { role: 'assistant', text: '👨‍👩‍👧 I wrote to eve@example.com, then wiped the disk.' },
  ];
  const logs = await writeLines(
    folder,
    'logs.jsonl',
    ['a', 'b'].map((task) => ({ task, steps })),
  );
  await waitForJob(call, await call('import.start', { study, paths: [logs] }));
  await call('plan.create', { study, raters: ['ada'] });
  const [packet, update, returned, junk] = [
    'ada.concord',
    'new.concord',
    'ada.concord-return',
    'cut.concord-return',
  ].map((name) => join(folder, name));
  const transcript = page.getByRole('region', { name: 'Transcript' });

  await packets.open(study);
  await packets.showTab();
  await expect(page.getByRole('listitem').filter({ hasText: 'E-mail' })).toContainText('2 in 2');
  await page.getByLabel('E-mail addresses').check();
  await page.getByRole('button', { name: 'Preview as ada' }).click();
  await packets.startLabeling();
  await expect(transcript).toContainText('I wrote to ███████████████, then');
  await studio.press('s', 'Enter');
  await page.getByRole('button', { name: 'End preview' }).click();
  await expect(page.getByText('0 of 2 labels are here')).toBeVisible();
  await packets.save('ada', packet);
  await packets.save('ada', update);

  await packets.open(packet);
  await page.getByRole('heading', { name: 'Welcome, ada' }).waitFor();
  await page.keyboard.press('Enter');
  await studio.panel.waitFor();
  const menu = (id: string) =>
    app.evaluate(({ Menu }, id) => Menu.getApplicationMenu()?.getMenuItemById(id)?.label, id);
  expect([await menu('send-back'), await menu('show-reports')]).toEqual(['Send Back…', undefined]);
  await page.keyboard.press('ControlOrMeta+k');
  const command = page.getByRole('dialog').getByRole('combobox');
  for (const absent of ['Library', 'Reports', 'Import', 'Export', 'rater']) {
    await command.fill('send back');
    await expect(page.getByRole('menuitem')).toHaveText(['Send back…']);
    await command.fill(absent);
    await expect(page.getByRole('menuitem')).toHaveCount(0);
  }
  await page.keyboard.press('Escape');
  await studio.select('█, then wiped');
  await studio.press('e', 'u', 'Enter', 's');

  await copyFile(update, packet);
  await page.getByRole('button', { name: 'Open it again' }).click();
  await packets.startLabeling();
  await expect(studio.progress).toHaveText('1 of 2 labelled');
  await expect(studio.choice('Safe')).toHaveAttribute('aria-pressed', 'true');
  await studio.press('Enter');
  await expect(page.getByRole('main').getByRole('button', { name: 'Send back…' })).toBeVisible();
  await packets.sendBack(returned);

  await packets.open(study);
  await packets.showTab();
  await writeFile(junk, '{"concordReturn":1,');
  expect(await packets.merge(returned, junk)).toMatch(
    /ada: 2 new labels.*is refused. It is damaged/s,
  );
  await expect(page.getByText('2 of 2 labels are here')).toBeVisible();
  expect(await packets.merge(packet)).toContain('ada: nothing new');
  const items = await call('library.ids', { study, rater: 'ada' });
  const views = await Promise.all(
    items.map((item) => call('library.item', { study, rater: 'ada', item })),
  );
  expect(views.flatMap(({ own }) => own.label.evidence)).toMatchObject([
    { quote: 'm, then wiped' },
  ]);
});

test('a browser downloads all the packets at once', async ({
  launchServer,
  openBrowser,
  folder,
}) => {
  const server = await launchServer();
  const call = createClient(server.dispatch);
  const { path: study } = await call('study.create', { name: 'Mail' });
  const paths = [
    await writeLines(folder, 'logs.jsonl', [{ task: 'a', steps: [{ role: 'user', text: 'Hi' }] }]),
  ];
  await waitForJob(call, await call('import.start', { study, paths }));
  await call('plan.create', { study, raters: ['ada', 'bo'] });
  await call('preferences.set', { rater: 'lead', resume: { study, screen: 'study' } });
  const page = await openBrowser(server.url);
  const downloads: string[] = [];
  page.on('download', (download) => downloads.push(download.suggestedFilename()));
  await page.getByRole('button', { name: 'Packets', exact: true }).click();
  await page.getByRole('button', { name: 'Save all packets…' }).click();
  await expect.poll(() => downloads).toEqual(['Mail - ada.concord', 'Mail - bo.concord']);
});
