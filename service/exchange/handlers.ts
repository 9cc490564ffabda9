import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { z } from 'zod';
import { ConcordError, unwrap } from '../../core/util/errors.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { readSettings } from '../../db/study/settings.ts';
import type { PacketJournals } from '../packets/journals.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { HomeFile } from '../runtime/home-file.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { Exchange } from './exchange.ts';
import { findReturnFiles } from './return-files.ts';
import { ExchangeScheduler } from './scheduler.ts';
import { sharedPlaceOf } from './shared-place.ts';

/**
 * An updated packet keeps its rater's folder wherever it is saved. A lead's folder goes with one
 * path, so that a copy of the study, put aside for a paper, stays as it was.
 */
function keyOf(db: Connection): string {
  const { id, packetFor } = readSettings(db);
  return JSON.stringify([id, packetFor ?? db.path]);
}

export function exchangeHandlers(
  studies: OpenStudies,
  journals: PacketJournals,
  home: string,
): FeatureHandlers<'exchange'> {
  const schema = z.record(z.string(), z.string().optional());
  const folders = new HomeFile(home, 'shared-folders.json', schema);
  const schedulers = new Map<string, ExchangeScheduler>();
  studies.addUser({
    async release(path) {
      await schedulers.get(path)?.finish();
      schedulers.delete(path);
    },
  });

  const folderOf = (db: Connection) => folders.read()[keyOf(db)] ?? null;

  function stop({ path }: Connection): void {
    schedulers.get(path)?.stop();
    schedulers.delete(path);
  }

  function schedulerOf(db: StudyConnection, folder: string): ExchangeScheduler {
    const known = schedulers.get(db.path);
    if (known?.exchange.db === db && known.exchange.folder === folder) return known;
    stop(db);
    const scheduler = new ExchangeScheduler(new Exchange(db, folder), journals, studies.feed);
    schedulers.set(db.path, scheduler);
    return scheduler;
  }

  return {
    'exchange.watch': (_, { db }) => {
      const folder = folderOf(db);
      // Another Concord on this computer may have unset it.
      if (folder === null) stop(db);
      const scheduler = folder === null ? null : schedulerOf(db, folder);
      scheduler?.start();
      const lastRound = scheduler?.lastRound ?? null;
      return { folder, studyIsIn: sharedPlaceOf(db.path, folder), lastRound };
    },
    'exchange.set': async ({ folder }, { db }) => {
      // Finding them shows that the folder can be read.
      if (folder !== null) await findReturnFiles(resolve(folder));
      folders.update({ [keyOf(db)]: folder === null ? undefined : await realpath(folder) });
      stop(db);
      studies.feed.publish({ study: db.path, topic: 'exchange' });
      return null;
    },
    'exchange.run': async ({ folder: given }, { db }) => {
      const folder = given === undefined ? folderOf(db) : resolve(given);
      if (folder === null) {
        throw new ConcordError('invalid-request', 'No shared folder is set for this study.');
      }
      return unwrap(await schedulerOf(db, folder).runRound());
    },
  };
}
