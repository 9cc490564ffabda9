import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { type BrowserWindow, dialog } from 'electron';
import type { FileChoice, SaveRequest } from '../core/contract/host.ts';

const CHOICES = {
  files: { title: 'Import Files', buttonLabel: 'Import' },
  folder: { title: 'Import Folder', buttonLabel: 'Import' },
  returns: { title: 'Merge Return Files or Packets', buttonLabel: 'Choose' },
};

/** There is no filter by extension, because logs are recognised by their content. */
export async function showLogsDialog(window: BrowserWindow, what: FileChoice): Promise<string[]> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    ...CHOICES[what],
    properties: [what === 'folder' ? 'openDirectory' : 'openFile', 'multiSelections'],
  });
  return filePaths;
}

export async function chooseFolder(window: BrowserWindow, title: string): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title,
    properties: ['openDirectory', 'createDirectory'],
  });
  return filePaths[0] ?? null;
}

export async function showStudyDialog(window: BrowserWindow): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: 'Open Study',
    filters: [{ name: 'Concord study', extensions: ['concord'] }],
    properties: ['openFile'],
  });
  return filePaths[0] ?? null;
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
    defaultPath: suggestedName,
    filters: formats.map(({ name, extension }) => ({ name, extensions: [extension] })),
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  if (canceled || !filePath) return null;
  if (formats.some(({ extension }) => filePath.toLowerCase().endsWith(`.${extension}`))) {
    return filePath;
  }
  // GTK adds no extension, and so has not asked about replacing the file that has one.
  const completed = filePath + extname(suggestedName);
  if (completed === filePath || !existsSync(completed)) return completed;
  return chooseDestination(window, { suggestedName: completed, formats });
}
