import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { createClient } from '../core/contract/client.ts';
import { waitForJob } from '../core/jobs/job.ts';
import { scriptedServer } from '../service/models/scripted-server.ts';
import { dropOnHost, exposeHost } from './support/host.ts';
import { launchServer } from './support/server.ts';
import { writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

test('the interface loads, and says so when the server has gone', async ({
  launchServer,
  openBrowser,
  folder,
}) => {
  const study = join(folder, 'pilot.concord');
  const server = await launchServer({ study });
  const page = await openBrowser(server.url);
  await expect(page.locator('#root')).not.toBeEmpty();
  await exposeHost(page);
  expect(await page.evaluate(() => host.launchStudy())).toBe(study);
  const call = () => page.evaluate(() => host.dispatch('preferences.get', {}));
  expect(await call()).toMatchObject({ ok: true });

  await server.close();
  expect(await call()).toMatchObject({ ok: false, error: { code: 'unavailable' } });
});

test('a call made on pagehide lands', async ({ launchServer, openBrowser }) => {
  const server = await launchServer();
  const page = await openBrowser(server.url);
  await exposeHost(page);
  await page.evaluate(() =>
    addEventListener('pagehide', () => host.dispatch('preferences.set', { theme: 'dark' })),
  );
  await page.close({ runBeforeUnload: true });
  await expect
    .poll(() => server.dispatch('preferences.get', {}))
    .toMatchObject({ value: { theme: 'dark' } });
});

test('chosen and dropped folders arrive whole, and go when the server does', async ({
  launchServer,
  openBrowser,
  folder,
}) => {
  const run = join(folder, 'model a');
  await mkdir(join(run, '日志'), { recursive: true });
  // More than the 100 entries that a browser lists at a time.
  const names = Array.from({ length: 105 }, (_, index) => `${index}.json`);
  for (const name of names) await writeFile(join(run, '日志', name), name);
  const server = await launchServer();
  const page = await openBrowser(server.url);
  await exposeHost(page);

  page.once('filechooser', (chooser) => chooser.setFiles(run));
  const chosen = await page.evaluate(() => host.chooseLogs('folder'));
  const dropped = await dropOnHost(page, run);
  const copies = [...chosen, ...dropped];
  expect(copies.map((path) => basename(path))).toEqual(['model a', 'model a']);
  for (const copy of copies) {
    expect((await readdir(join(copy, '日志'))).sort()).toEqual(names.toSorted());
    expect(await readFile(join(copy, '日志/7.json'), 'utf8')).toBe('7.json');
  }

  await server.close();
  expect(copies.filter(existsSync)).toEqual([]);
});

test('a chosen study is kept, and a saved file is downloaded', async ({
  launchServer,
  openBrowser,
  folder,
  home,
}) => {
  const server = await launchServer();
  const page = await openBrowser(server.url);
  await exposeHost(page);

  await writeFile(join(folder, 'pilot.concord'), 'study');
  page.once('filechooser', (chooser) => chooser.setFiles(join(folder, 'pilot.concord')));
  expect(await page.evaluate(() => host.chooseStudy())).toBe(join(home, 'studies/pilot.concord'));

  await page.exposeFunction('write', (path: string) => writeFile(path, 'item,rater,label\n'));
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.evaluate("host.saveFile({ suggestedName: 'Zoë’s labels.csv', formats: [] }, write)"),
  ]);
  expect(download.suggestedFilename()).toBe('Zoë’s labels.csv');
  expect(await readFile(await download.path(), 'utf8')).toBe('item,rater,label\n');
});

test('a PDF goes to the print dialog, with no script', async ({ launchServer, openBrowser }) => {
  const page = await openBrowser((await launchServer()).url);
  await exposeHost(page);
  const printed = await page.evaluate(async () => {
    const titles: string[] = [];
    // A load event does not bubble, but can be captured ahead of the frame's own listener.
    const watchFrame = ({ target }: Event) => {
      if (!(target instanceof HTMLIFrameElement)) return;
      target.contentWindow.print = () => titles.push(target.contentDocument.title);
    };
    document.addEventListener('load', watchFrame, { capture: true });
    const html = '<title>Untouched</title><script>document.title = "Scripted"</script>';
    await host.savePdf({ suggestedName: 'report.pdf', formats: [] }, html);
    return titles;
  });
  expect(printed).toEqual(['Untouched']);
});

test('Ctrl+C leaves a study as one file', async ({ launchServer, home }) => {
  test.skip(process.platform === 'win32', 'On Windows, a signal from a program kills at once.');
  const server = await launchServer();
  await server.dispatch('study.create', { name: 'pilot' });
  expect(await readdir(join(home, 'studies'))).toContain('pilot.concord-wal');
  expect(await server.close()).toBe(0);
  expect(await readdir(join(home, 'studies'))).toEqual(['pilot.concord']);
});

test('with no display, the bare command serves instead', async ({ home }) => {
  test.skip(process.platform !== 'linux', 'Other systems always have a display.');
  const server = await launchServer([], { CONCORD_HOME: home, DISPLAY: '', WAYLAND_DISPLAY: '' });
  const outcome = await server.dispatch('preferences.get', {}).finally(server.close);
  expect(outcome).toMatchObject({ ok: true });
});

test('a run is not shown as running once its server is killed', async ({
  launchServer,
  openBrowser,
  folder,
}) => {
  const model = await scriptedServer((_, index) => {
    return ['No idea.', '[Answer] safe', '[Answer] safe'][index] ?? { misbehave: 'hang' };
  });
  try {
    const study = join(folder, 'pilot.concord');
    const server = await launchServer({ study });
    const call = createClient(server.dispatch);
    await call('study.open', { study, createIfMissing: true });
    await call('preferences.set', { rater: 'a', resume: { study, screen: 'judges' } });
    const logs = [...'abcd'].map((task) => ({
      run: 'r',
      task,
      steps: [{ role: 'user', text: task }],
    }));
    const paths = [await writeLines(folder, 'a.jsonl', logs)];
    await waitForJob(call, await call('import.start', { study, paths }));
    const endpoint = model.url;
    await call('judge.allowHost', { endpoint });
    const definition = {
      kind: 'llm',
      questions: ['safety'],
      endpoint,
      model: 'm',
      prompt: '{{transcript}}',
    };
    const version = { study, ...(await call('judge.save', { study, judge: 'j', definition })) };
    for (const limit of [2, 3]) {
      await waitForJob(call, await call('judge.start', { ...version, scope: { limit } }));
    }

    const page = await openBrowser(server.url);
    const run = page.getByRole('region', { name: 'Run', exact: true });
    await expect(run).toContainText('1 of 1 judged, 2 done before, 1 failed in all');
    await run.getByRole('button', { name: 'Retry failures…' }).click();
    await expect(page.getByRole('dialog')).toContainText('1 trajectory will go to');
    await page.getByRole('button', { name: 'Start', exact: true }).click();
    await expect(run).toContainText('Running');
    await server.close('SIGKILL');
    await expect(run).toContainText('has stopped, or cannot be reached');
    await expect(page.getByText('Running', { exact: true })).toHaveCount(0);
  } finally {
    model.close();
  }
});
