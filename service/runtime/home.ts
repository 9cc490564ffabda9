import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder for preferences, and for studies that were not given a place of their own. */
export function defaultHome(): string {
  const { CONCORD_HOME, APPDATA, XDG_DATA_HOME } = process.env;
  if (CONCORD_HOME) return resolve(CONCORD_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/Concord');
  if (process.platform === 'win32') return join(APPDATA ?? homedir(), 'Concord');
  return join(XDG_DATA_HOME || join(homedir(), '.local/share'), 'concord');
}
