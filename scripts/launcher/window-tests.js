import { existsSync } from 'node:fs';
import { canLoad, findElectron, hasDisplay, isRoot } from './electron.js';
import { findOnPath, runStep } from './run.js';

/** Chromium brings GTK and the other libraries that Electron loads. */
const debianPackages = ['chromium', 'xvfb', 'xauth'];
const installCommand = `sudo apt-get install ${debianPackages.join(' ')}`;

/** The browser that the tests of `concord serve` drive. */
export function findBrowser() {
  return (
    process.env.CONCORD_BROWSER ||
    ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean) ||
    [
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
    ].find(existsSync)
  );
}

/**
 * Gathers what the window tests need, installing it where that is ours to do.
 * @returns {Promise<{ electron?: string, virtualDisplay: boolean, gaps: string[] }>}
 *   `gaps` says which tests will be skipped, and how to enable them.
 */
export async function prepareWindowTests() {
  const isLinux = process.platform === 'linux';
  /** @type {string[]} */
  const gaps = [];
  const found = await findElectron().catch((error) => {
    gaps.push(`Desktop tests were skipped. ${error.message}`);
    return undefined;
  });
  const canShow = () =>
    !found || (Boolean(hasDisplay() || findOnPath('xvfb-run')) && (!isLinux || canLoad(found)));

  if (!(canShow() && findBrowser()) && isRoot && findOnPath('apt-get')) {
    await installDebianPackages().catch((error) => console.error(error.message));
  }
  const electron = canShow() ? found : undefined;
  if (found && !electron) {
    gaps.push(`Desktop tests were skipped: they need GTK and a display. Run: ${installCommand}`);
  }
  if (!findBrowser()) {
    const advice = isLinux ? `Run: ${installCommand}` : 'Set CONCORD_BROWSER to its path.';
    gaps.push(`Browser tests were skipped: they need Chrome or Chromium. ${advice}`);
  }
  // Even beside a real display, so that test windows do not take the user's keyboard.
  return { electron, virtualDisplay: isLinux && Boolean(findOnPath('xvfb-run')), gaps };
}

async function installDebianPackages() {
  console.error(`Installing ${debianPackages.join(', ')} for the window tests`);
  /** @type {import('node:child_process').SpawnOptions} */
  const options = {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 2],
  };
  await runStep('apt-get', ['update'], options);
  await runStep(
    'apt-get',
    ['install', '-y', '--no-install-recommends', ...debianPackages],
    options,
  );
}
