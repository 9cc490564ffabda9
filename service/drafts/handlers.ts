import { hash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { readSettings } from '../../db/study/settings.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { HomeFile } from '../runtime/home-file.ts';

const draftsSchema = z.record(z.string(), z.unknown());

export function draftHandlers(home: string): FeatureHandlers<'drafts'> {
  const open = (file: string) => new HomeFile(join(home, 'drafts'), `${file}.json`, draftsSchema);
  return {
    'drafts.read': (_, { db }) => {
      // By id, so that drafts follow a study that is moved. Hashed, since an id can be any text.
      const file = hash('sha256', readSettings(db).id).slice(0, 32);
      return { file, drafts: open(file).read() };
    },
    'drafts.write': ({ file, changes }) => {
      open(file).update(changes, { flush: true });
      return null;
    },
  };
}
