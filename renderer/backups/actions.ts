import type { Backup } from '../../core/contract/backups.ts';
import { ConcordError, messageOf } from '../../core/util/errors.ts';
import { counted } from '../../core/util/plural.ts';
import { enterStudy, openStudy } from '../app/actions.ts';
import { notify, useApp } from '../app/store.ts';
import { call } from '../client.ts';
import { abandonSession, flushDrafts } from '../labels/sessions.ts';
import { fileName } from '../ui/file-name.ts';

export async function backUpNow(study: string): Promise<void> {
  await flushDrafts();
  const { labels } = await call('backups.take', { study });
  notify(`Backed up, with ${counted(labels, 'label')}.`);
}

/** Closes a study that can no longer be written, and returns the label that it could not save. */
export async function abandonStudy() {
  const unsaved = abandonSession();
  await enterStudy(null);
  return unsaved;
}

/** Opens `path` in place of `earlier`, on the same screen and with the same draft. */
export async function carryOnIn(path: string, earlier: string): Promise<void> {
  const { study: present, screen } = useApp.getState();
  if (present?.path !== earlier) return openStudy(path);
  // A file that cannot be opened leaves the draft where it is.
  await call('study.open', { study: path });
  const unsaved = await abandonStudy();
  const study = await call('study.open', { study: path });
  try {
    if (unsaved) await call('label.saveDraft', { ...unsaved, study: study.path });
  } catch (error) {
    throw new ConcordError('not-found', `Your draft does not fit this file. ${messageOf(error)}`);
  } finally {
    await enterStudy(study, screen);
  }
}

export async function restoreBackup(study: string, { name }: Backup): Promise<void> {
  // A draft that the present file cannot take goes into the restored one.
  await flushDrafts().catch(() => {});
  const { keptAs } = await call('backups.restore', { study, backup: name });
  await carryOnIn(study, study);
  notify(keptAs ? `Restored. The earlier file is kept as “${fileName(keptAs)}”.` : 'Restored.');
}
