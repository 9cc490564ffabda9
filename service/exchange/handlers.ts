import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { z } from 'zod';
import type { ExchangeSetting } from '../../core/contract/exchange.ts';
import { ConcordError } from '../../core/util/errors.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { readSettings } from '../../db/study/settings.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { HomeFile } from '../runtime/home-file.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { Exchange } from './exchange.ts';
import { findReturnFiles } from './return-files.ts';
import { sharedPlaceOf } from './shared-place.ts';

/**
 * An updated packet keeps its rater's folder wherever it is saved. A lead's folder goes with one
 * path, so that a copy of the study, put aside for a paper, stays as it was.
 */
function keyOf(db: Connection): string {
  const { id, packetFor } = readSettings(db);
  return JSON.stringify([id, packetFor ?? db.path]);
}

export function exchangeHandlers(studies: OpenStudies, home: string): FeatureHandlers<'exchange'> {
  const schema = z.record(z.string(), z.string().optional());
  const folders = new HomeFile(home, 'shared-folders.json', schema);
  const exchanges = new Map<string, Exchange>();
  studies.addUser({
    async release(path) {
      await exchanges.get(path)?.finish();
      exchanges.delete(path);
    },
  });

  function settingOf(db: Connection): ExchangeSetting {
    const folder = folders.read()[keyOf(db)] ?? null;
    return { folder, studyIsIn: sharedPlaceOf(db.path, folder) };
  }

  return {
    'exchange.get': (_, { db }) => settingOf(db),
    'exchange.set': async ({ folder }, { db }) => {
      // Finding them shows that the folder can be read.
      if (folder !== null) await findReturnFiles(resolve(folder));
      exchanges.delete(db.path);
      folders.update({ [keyOf(db)]: folder === null ? undefined : await realpath(folder) });
      return settingOf(db);
    },
    'exchange.run': ({ folder: given }, { db }) => {
      const folder = given === undefined ? folders.read()[keyOf(db)] : resolve(given);
      if (folder === undefined) {
        throw new ConcordError('invalid-request', 'No shared folder is set for this study.');
      }
      const known = exchanges.get(db.path);
      const exchange =
        known?.db === db && known.folder === folder ? known : new Exchange(db, folder);
      exchanges.set(db.path, exchange);
      return exchange.run();
    },
  };
}
