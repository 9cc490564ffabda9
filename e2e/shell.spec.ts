import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { outFolder } from '../scripts/launcher/folders.js';
import { dropOnHost, exposeHost } from './support/host.ts';
import { builtCli } from './support/server.ts';
import { expect, needElectron, test } from './support/test.ts';

/** A local stand-in for the web, which counts the requests that reach it. */
async function startWitness() {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    response.end();
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, requests };
}

test('the page is sandboxed, and has only the bridge', async ({ launchDesktop }) => {
  const { app, page } = await launchDesktop();
  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    webviewTag: false,
  });
  expect(await page.evaluate('[typeof require, typeof process]')).toEqual([
    'undefined',
    'undefined',
  ]);
  expect(await page.evaluate(() => Object.keys(window.concord).sort().join(' '))).toBe(
    'cancel chooseDestination chooseFolder chooseLogs chooseStudy dispatch launchStudy onCommand onFeed pathOf savePdf showMenusFor',
  );
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  await expect(page.evaluate(() => navigator.clipboard.readText())).rejects.toThrow(/denied/);
  await expect(page.evaluate("concord.chooseLogs('everything')")).rejects.toThrow(/Invalid/);
  const dictionaries = await app.evaluate(({ session }) =>
    session.defaultSession.getSpellCheckerLanguages(),
  );
  if (process.platform !== 'darwin') expect(dictionaries).toEqual([]);
});

test('markup in the page runs no script and loads nothing', async ({
  launchDesktop,
  pageFaults,
}) => {
  const witness = await startWitness();
  const { app, page } = await launchDesktop();
  await page.evaluate((url) => {
    document.body.insertAdjacentHTML('beforeend', `<img src="${url}" onerror="window.ran = true">`);
    return fetch(url).catch(() => {});
  }, witness.url);
  for (const directive of ['img-src', 'connect-src', 'script-src']) {
    await expect.poll(() => pageFaults.join()).toContain(directive);
  }
  expect(await page.evaluate('window.ran')).toBeUndefined();
  pageFaults.length = 0;

  const fetchWithoutPolicy = app.evaluate(
    ({ session }, url) => session.defaultSession.fetch(url),
    witness.url,
  );
  await expect(fetchWithoutPolicy).rejects.toThrow('ERR_BLOCKED_BY_CLIENT');
  expect(witness.requests).toEqual([]);
});

test('the scheme serves the bundle and nothing beside it', async ({ launchDesktop }) => {
  const { page } = await launchDesktop();
  const statusOf = (path: string) =>
    page.evaluate(async (path) => (await fetch(path)).status, path);
  expect(await statusOf('/index.html')).toBe(200);
  for (const path of ['/../main/main.js', '/..%2fmain%2fmain.js', '/..%5cmain%5cmain.js']) {
    expect(await statusOf(path), path).toBe(404);
  }
});

test('the window goes nowhere, and passes only web links on', async ({ launchDesktop }) => {
  const witness = await startWitness();
  const { app, page } = await launchDesktop();
  const opened = await app.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  await page.evaluate((url) => {
    for (const target of ['concord://app/', 'other-app://run', url]) window.open(target);
    location.href = url;
  }, witness.url);
  await expect.poll(() => opened.jsonValue()).toEqual([witness.url]);
  const urls = await app.evaluate(({ webContents }) =>
    webContents.getAllWebContents().map((contents) => contents.getURL()),
  );
  expect(urls).toEqual(['concord://app/']);
  expect(witness.requests).toEqual([]);
});

test('another window is refused, even with the same preload', async ({ launchDesktop }) => {
  const { app } = await launchDesktop();
  const answer = await app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('concord://app/');
      const call = "concord.dispatch('preferences.get', '{}').catch(String)";
      return other.webContents.executeJavaScript(call).finally(() => other.destroy());
    },
    join(outFolder, 'preload/preload.cjs'),
  );
  expect(answer).toContain("not Concord's window");
});

test('a call that the service dies under is unavailable, and the next works', async ({
  launchDesktop,
}) => {
  test.skip(process.platform === 'win32', 'Windows cannot freeze a process with a signal.');
  const desktop = await launchDesktop();
  await desktop.dispatch('preferences.set', { theme: 'dark' });
  await desktop.freezeService();
  const pending = desktop.dispatch('preferences.get', {});
  // Messages keep their order, so the call has arrived when this one is answered.
  await desktop.page.evaluate(() => window.concord.launchStudy());
  await desktop.killService();
  expect(await pending).toMatchObject({ ok: false, error: { code: 'unavailable' } });
  expect(await desktop.dispatch('preferences.get', {})).toMatchObject({ value: { theme: 'dark' } });
});

test('a call made on pagehide lands, and the next launch starts dark', async ({
  launchDesktop,
}) => {
  const first = await launchDesktop();
  await first.page.evaluate(() =>
    addEventListener('pagehide', () =>
      window.concord.dispatch('preferences.set', '{"theme":"dark"}'),
    ),
  );
  await first.close();

  const { app } = await launchDesktop();
  const shown = () =>
    app.evaluate(({ BrowserWindow, nativeTheme }) => {
      const [window] = BrowserWindow.getAllWindows();
      return window.isVisible() && [nativeTheme.themeSource, window.getBackgroundColor()];
    });
  await expect.poll(shown).toEqual(['dark', expect.stringMatching(/^#[01]/)]);
});

test('quitting leaves a study as one file', async ({ launchDesktop, home }) => {
  const desktop = await launchDesktop();
  await desktop.dispatch('study.create', { name: 'pilot' });
  expect(await readdir(join(home, 'studies'))).toContain('pilot.concord-wal');
  await desktop.close();
  expect(await readdir(join(home, 'studies'))).toEqual(['pilot.concord']);
});

test('menus, a second launch and the Finder send commands', async ({
  launchDesktop,
  folder,
  home,
}) => {
  const desktop = await launchDesktop({ study: join(folder, 'first.concord') });
  const { app, page } = desktop;
  expect(await page.evaluate(() => window.concord.launchStudy())).toBe(
    join(folder, 'first.concord'),
  );
  const commands = await page.evaluateHandle(() => {
    const received: unknown[] = [];
    window.concord.onCommand((command) => received.push(command));
    return received;
  });
  await desktop.clickMenu('show-keys');
  await promisify(execFile)(process.execPath, [builtCli, 'second.concord'], {
    cwd: folder,
    env: {
      ...process.env,
      CONCORD_HOME: home,
      ELECTRON_EXEC_PATH: needElectron(),
      // As Playwright does for the first launch, since some systems forbid the sandbox.
      ELECTRON_DISABLE_SANDBOX: '1',
    },
    timeout: 30_000,
  });
  await expect
    .poll(() => commands.jsonValue())
    .toEqual([{ name: 'show-keys' }, { name: 'open-path', path: join(folder, 'second.concord') }]);

  // What macOS sends for a double click.
  const path = join(folder, 'third.concord');
  await app.evaluate(({ app }, path) => app.emit('open-file', new Event('open-file'), path), path);
  await expect.poll(() => commands.jsonValue()).toContainEqual({ name: 'open-path', path });

  const shortcuts = await app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      .items.flatMap((menu) => menu.submenu.items)
      .filter((item) => item.registerAccelerator && item.accelerator)
      .map((item) => item.accelerator),
  );
  expect(shortcuts).toContain('CmdOrCtrl+O');
  expect(shortcuts.filter((keys) => /^(Shift\+)?.$|\+Z$/.test(keys))).toEqual([]);
});

test('dialogs and drops give paths', async ({ launchDesktop, folder }) => {
  const [log, logs] = [join(folder, 'log.json'), join(folder, 'logs')];
  await writeFile(log, '[]');
  await mkdir(logs);
  const desktop = await launchDesktop();
  const { page } = desktop;
  await exposeHost(page);

  expect(await dropOnHost(page, log, logs)).toEqual([log, logs]);
  await desktop.answerOpenDialog(logs);
  expect(await page.evaluate(() => host.chooseLogs('folder'))).toEqual([logs]);
  await desktop.answerOpenDialog();
  expect(await page.evaluate(() => host.chooseStudy())).toBeNull();

  const save = () =>
    page.evaluate(async () => {
      const written: string[] = [];
      const request = { suggestedName: 'labels.csv', formats: [{ name: 'CSV', extension: 'csv' }] };
      return [await host.saveFile(request, async (path) => written.push(path)), ...written];
    });
  await desktop.answerSaveDialog(join(folder, 'mine'));
  expect(await save()).toEqual([true, join(folder, 'mine.csv')]);
  await desktop.answerSaveDialog(null);
  expect(await save()).toEqual([false]);

  // Each dialog starts where the last file was chosen, also after a restart.
  await desktop.close();
  const again = await launchDesktop();
  await exposeHost(again.page);
  await again.app.evaluate(({ dialog }) => {
    dialog.showOpenDialog = async (_, { defaultPath }) => ({ filePaths: [defaultPath] });
  });
  expect(await again.page.evaluate(() => host.chooseStudy())).toBe(folder);
});

test('a PDF is printed with no script and no request', async ({ launchDesktop, folder }) => {
  const witness = await startWitness();
  const desktop = await launchDesktop();
  await exposeHost(desktop.page);
  const html = `<title>Untouched</title><script>document.title = 'Scripted'</script>
    <h1>Report</h1><img src="${witness.url}"><!-- ${'larger than a data URL '.repeat(150_000)} -->`;
  const savePdf = () =>
    desktop.page.evaluate(
      (html) =>
        host.savePdf(
          { suggestedName: 'report.pdf', formats: [{ name: 'PDF', extension: 'pdf' }] },
          html,
        ),
      html,
    );

  await desktop.answerSaveDialog(join(folder, 'report.pdf'));
  expect(await savePdf()).toBe(true);
  expect(await readFile(join(folder, 'report.pdf'), 'latin1')).toMatch(
    /^%PDF-.*\/Title \(Untouched\)/s,
  );
  expect(witness.requests).toEqual([]);

  await desktop.answerSaveDialog(join(folder, 'absent/report.pdf'));
  await expect(savePdf()).rejects.toThrow(/Could not write .*report\.pdf/);
});
