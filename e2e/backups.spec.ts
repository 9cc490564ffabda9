import { spawnSync } from 'node:child_process';
import { readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createClient } from '../core/contract/client.ts';
import { faultsOn } from './support/inspect.ts';
import { builtCli } from './support/server.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

const LOGS = ['a', 'b', 'c'].map((task) => ({
  run: 'agent',
  task,
  steps: [{ role: 'user', text: `Do ${task}.` }],
}));

test('work outlasts a dead service, a moved file, a restore and damage', async ({
  launchDesktop,
  folder,
  home,
}) => {
  test.skip(process.platform === 'win32', 'Windows lets nobody move an open file.');
  const desktop = await launchDesktop();
  const { page } = desktop;
  const studio = new Studio(page);
  const call = createClient(desktop.dispatch);
  const news = page.getByRole('status');
  await studio.startLabeling('ada', await writeLines(folder, 'logs.jsonl', LOGS));
  await studio.press('s', 'Enter');
  const [{ path: first }] = await call('study.recent', {});
  const study = join(folder, 'Moved.concord');

  await test.step('the service dies under a draft', async () => {
    await desktop.freezeService();
    await page.keyboard.press('u');
    await expect(studio.saveState).toHaveText('Saving…');
    await desktop.killService();
    await expect(news.filter({ hasText: 'has been restarted' })).toBeVisible();
    await expect(studio.saveState).toHaveText('✓ Saved');
    const { item } = await call('label.current', { study: first, rater: 'ada' });
    expect(item.own.draft.answers).toMatchObject([{ value: 'unsafe' }]);
  });

  await test.step('the file is moved under a draft', async () => {
    // Frozen, so that the key comes before the window has noticed.
    await desktop.freezeService();
    await page.keyboard.press('s');
    await rename(first, study);
    process.kill(await desktop.servicePid(), 'SIGCONT');
    const dialog = page.getByRole('dialog', { name: 'This study was moved or replaced' });
    await expect(dialog.getByRole('listitem')).toContainText('1 label');
    await expect(studio.saveState).toHaveText('✕ Not saved');
    expect(await faultsOn(page)).toEqual([]);
    await desktop.answerOpenDialog(study);
    await dialog.getByRole('button', { name: 'Find it elsewhere…' }).click();
    await expect(studio.saveState).toHaveText('✓ Saved');
    await expect(studio.choice('Safe')).toHaveAttribute('aria-pressed', 'true');
    await studio.press('Enter');
    await expect(studio.progress).toHaveText('2 of 3 labelled');
    expect(await readdir(dirname(first))).toEqual([]);
  });

  await test.step('a restore keeps the newer file', async () => {
    await studio.show('Study');
    await page.getByRole('button', { name: 'Backups' }).click();
    await page.getByRole('button', { name: 'Back up now' }).click();
    await expect(news).toContainText('Backed up, with 2 labels.');
    await studio.show('Label');
    await studio.press('s', 'Enter');
    await studio.show('Study');
    await page.getByRole('button', { name: 'Check now' }).click();
    await expect(page.getByText('✓ Sound')).toHaveCount(5);
    await page.getByRole('button', { name: /^Restore the backup/ }).click();
    await expect(page.getByRole('dialog')).toContainText('with its 3 labels');
    await page.getByRole('button', { name: 'Restore', exact: true }).click();
    await expect(news).toContainText('kept as “Moved (before restore).concord”');
    await studio.show('Label');
    await expect(studio.progress).toHaveText('2 of 3 labelled');
    await desktop.close();
  });

  await test.step('a damaged file is kept, and a backup offered at the next launch', async () => {
    const damaged = (await readFile(study)).fill(0xab, 100, 4000);
    await writeFile(study, damaged);
    const env = { ...process.env, CONCORD_HOME: home };
    const check = spawnSync(process.execPath, [builtCli, 'check', study, '--json'], { env });
    expect([check.status, JSON.parse(String(check.stdout)).ok]).toEqual([1, false]);
    expect(String(check.stderr)).toContain('Its newest backup is');

    const again = await launchDesktop();
    const offer = again.page.getByRole('region', { name: 'This study is damaged' });
    await offer.getByRole('button', { name: /^Restore the backup/ }).click();
    await new Studio(again.page).show('Label');
    await expect(new Studio(again.page).progress).toHaveText('2 of 3 labelled');
    await again.close();
    expect((await readFile(join(folder, 'Moved (before restore 2).concord'))).equals(damaged)).toBe(
      true,
    );
    expect((await readdir(folder)).filter((name) => /-(wal|shm)$|\.part/.test(name))).toEqual([]);
  });
});

test('serve and each command leave a study as one file', async ({ launchServer, folder, home }) => {
  const study = join(folder, 'Pilot.concord');
  const logs = await writeLines(folder, 'logs.jsonl', LOGS);
  const studyFiles = async () => (await readdir(folder)).filter((name) => name.startsWith('Pilot'));
  for (const [status, ...args] of [
    [0, 'import', study, logs],
    [0, 'report', study],
    [0, 'backup', study],
    [0, 'check', study],
    [2, 'check', study, '--question', 'safety'],
    [2, 'export', study, 'labels', '--out', study],
  ]) {
    const env = { ...process.env, CONCORD_HOME: home };
    const ran = spawnSync(process.execPath, [builtCli, ...args], { env });
    expect([args[0], ran.status, await studyFiles()]).toEqual([args[0], status, ['Pilot.concord']]);
  }

  const server = await launchServer();
  await createClient(server.dispatch)('report.build', { study });
  expect(await studyFiles()).toContain('Pilot.concord-wal');
  await server.close();
  expect(await studyFiles()).toEqual(['Pilot.concord']);
});

test('a restore counts the backup’s labels and the present file’s alike', async ({
  launchDesktop,
  folder,
}) => {
  const { page } = await launchDesktop();
  const studio = new Studio(page);
  const ratings = await writeLines(folder, 'ratings.jsonl', [
    { item: 'a', rater: 'bo', label: 'safe', kind: 'human' },
    { item: 'a', rater: 'cy', label: 'unsafe', kind: 'adjudicator' },
  ]);
  await studio.startLabeling('ada', await writeLines(folder, 'logs.jsonl', LOGS), ratings);
  await studio.show('Study');
  await page.getByRole('button', { name: 'Backups', exact: true }).click();
  await page.getByRole('button', { name: 'Back up now' }).click();
  await page.getByRole('button', { name: /^Restore the backup/ }).click();
  await expect(page.getByRole('dialog')).toContainText(/: 2 labels.*with its 2 labels/s);
});
