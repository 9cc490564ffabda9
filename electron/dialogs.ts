import { existsSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { app, type BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import { z } from 'zod';
import type { FileChoice, SaveRequest } from '../core/contract/host.ts';
import { HomeFile } from '../service/runtime/home-file.ts';

const CHOICES = {
  files: { title: 'Import Files', buttonLabel: 'Import' },
  folder: { title: 'Import Folder', buttonLabel: 'Import' },
  returns: { title: 'Merge Return Files or Packets', buttonLabel: 'Choose' },
};

const dialogsFile = () =>
  new HomeFile(
    app.getPath('userData'),
    'dialogs.json',
    z.object({ lastFolder: z.string().default('') }),
  );

/** Where a dialog starts. Given no folder, Electron would start every dialog in Downloads. */
function startingFolder(): string {
  const { lastFolder } = dialogsFile().read();
  return existsSync(lastFolder) ? lastFolder : app.getPath('documents');
}

function rememberFolderOf(path: string): void {
  try {
    dialogsFile().update({ lastFolder: dirname(path) });
  } catch {
    // A full disk must not keep the user from opening a file, or from saving to another disk.
  }
}

async function showOpenDialog(window: BrowserWindow, options: OpenDialogOptions) {
  const defaultPath = startingFolder();
  const { filePaths } = await dialog.showOpenDialog(window, { ...options, defaultPath });
  if (filePaths[0]) rememberFolderOf(filePaths[0]);
  return filePaths;
}

/** There is no filter by extension, because logs are recognised by their content. */
export function showLogsDialog(window: BrowserWindow, what: FileChoice): Promise<string[]> {
  return showOpenDialog(window, {
    ...CHOICES[what],
    properties: [what === 'folder' ? 'openDirectory' : 'openFile', 'multiSelections'],
  });
}

export async function chooseFolder(window: BrowserWindow, title: string): Promise<string | null> {
  const [folder = null] = await showOpenDialog(window, {
    title,
    properties: ['openDirectory', 'createDirectory'],
  });
  return folder;
}

export async function showStudyDialog(window: BrowserWindow): Promise<string | null> {
  const [study = null] = await showOpenDialog(window, {
    title: 'Open Study',
    filters: [{ name: 'Concord study', extensions: ['concord'] }],
    properties: ['openFile'],
  });
  return study;
}

/** Resolves to whether the user wants the page loaded again. */
export async function offerReload(window: BrowserWindow, reason: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: `This window stopped working (${reason}).`,
    detail: 'Everything that was saved is still in the study.',
    buttons: ['Reload', 'Quit'],
  });
  return response === 0;
}

export async function chooseDestination(
  window: BrowserWindow,
  { suggestedName, formats }: SaveRequest,
): Promise<string | null> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: resolve(startingFolder(), suggestedName),
    filters: formats.map(({ name, extension }) => ({ name, extensions: [extension] })),
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  if (canceled || !filePath) return null;
  rememberFolderOf(filePath);
  if (formats.some(({ extension }) => filePath.toLowerCase().endsWith(`.${extension}`))) {
    return filePath;
  }
  // GTK adds no extension, and so has not asked about replacing the file that has one.
  const completed = filePath + extname(suggestedName);
  if (completed === filePath || !existsSync(completed)) return completed;
  return chooseDestination(window, { suggestedName: completed, formats });
}
