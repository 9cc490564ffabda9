import { existsSync, realpathSync, statfsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';

/** Each service is known by the name of its top folder, or by a file that it keeps there. */
const SYNC_SERVICES = [
  { place: 'a Dropbox folder', name: /^Dropbox($| \(|-)/, marker: '.dropbox.cache' },
  { place: 'a OneDrive folder', name: /^OneDrive($| ?-)/ },
  { place: 'a Google Drive folder', name: /^(Google ?Drive($|-)|My Drive$|Shared drives$)/ },
  { place: 'an iCloud folder', name: /^(Mobile Documents|iCloud ?Drive)$/ },
  { place: 'a Nextcloud folder', name: /^Nextcloud$/, marker: '.nextcloudsync.log' },
  { place: 'an ownCloud folder', name: /^ownCloud$/, marker: '.owncloudsync.log' },
  { place: 'a Syncthing folder', marker: '.stfolder' },
  { place: 'a synced folder', name: /^CloudStorage$/ },
];

/** The numbers that Linux's statfs gives for NFS, SMB, CIFS, SMB2, AFS and Ceph. */
const NETWORK_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x00c36400];

function isOnNetwork(path: string): boolean {
  if (process.platform === 'win32') return path.startsWith('\\\\');
  return process.platform === 'linux' && NETWORK_FILE_SYSTEMS.includes(statfsSync(path).type);
}

function syncServiceAbove(path: string): string | null {
  const folder = dirname(path);
  if (folder === path) return null;
  const folderName = basename(folder);
  const service = SYNC_SERVICES.find(
    ({ name, marker }) => name?.test(folderName) || (marker && existsSync(join(folder, marker))),
  );
  return service?.place ?? syncServiceAbove(folder);
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(/[\\/]/)[0] !== '..';
}

/** The kind of place that holds the study, if SQLite is not safe there. */
export function sharedPlaceOf(study: string, exchangeFolder: string | null = null): string | null {
  const path = realpathSync.native(study);
  if (isOnNetwork(path)) return 'a network folder';
  const isInExchange = exchangeFolder !== null && isInside(exchangeFolder, path);
  return syncServiceAbove(path) ?? (isInExchange ? 'the shared folder' : null);
}
