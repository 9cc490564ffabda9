import { setImmediate } from 'node:timers/promises';
import type { BundleOptions, Published } from '../../core/contract/publishing.ts';
import { ConcordError } from '../../core/errors.ts';
import { literalPattern } from '../../core/literal-pattern.ts';
import type { Connection } from '../../db/connection.ts';
import { contentId } from '../../db/hash.ts';
import { createStudyFile, openReader } from '../../db/open.ts';
import {
  countPublished,
  listEveryRater,
  listKeptText,
  PublishedCopy,
} from '../../db/published-copy.ts';
import { readSettings } from '../../db/settings.ts';
import type { FeatureHandlers } from '../dispatcher.ts';
import { writeWhole } from '../export/write-file.ts';
import type { OpenStudies } from '../study/open-studies.ts';

/** Shorter names, such as initials, would be found everywhere. */
const SHORTEST_SOUGHT = 3;

/** Numbered in an order that the study's id decides, and the bundle has another id. */
function pseudonymsOf(db: Connection): Published['raters'] {
  const { id } = readSettings(db);
  const names = listEveryRater(db);
  const digits = String(names.length).length;
  return names
    .map((name) => ({ name, ticket: contentId(`${id}:${name}`) }))
    .sort((a, b) => (a.ticket < b.ticket ? -1 : 1))
    .map(({ name }, index) => ({
      name,
      pseudonym: `Rater ${String(index + 1).padStart(digits, '0')}`,
    }));
}

function mentionsIn(bundle: Connection, raters: Published['raters']): Published['mentions'] {
  const byPlace = Map.groupBy(listKeptText(bundle), ([place]) => place);
  return raters
    .filter(({ name }) => name.length >= SHORTEST_SOUGHT)
    .flatMap(({ name: rater }) => {
      const word = new RegExp(`(?<![a-z])${literalPattern(rater)}(?![a-z])`, 'i');
      return [...byPlace]
        .filter(([, texts]) => texts.some(([, text]) => word.test(text)))
        .map(([place]) => ({ rater, place }));
    });
}

async function writeBundle(study: Connection, file: string, options: BundleOptions) {
  const { name, synthetic } = readSettings(study);
  const raters = pseudonymsOf(study);
  const bundle = createStudyFile(file, { name, synthetic });
  try {
    const pseudonyms = new Map(raters.map(({ name, pseudonym }) => [name, pseudonym]));
    for (const _ of new PublishedCopy(study, bundle, options, pseudonyms).fill())
      await setImmediate();
    return { ...countPublished(bundle), raters, mentions: mentionsIn(bundle, raters) };
  } finally {
    bundle.close();
  }
}

export function publishHandlers(studies: OpenStudies): FeatureHandlers<'publish'> {
  return {
    'publish.write': async ({ study, path, ...options }) => {
      const db = await studies.get(study);
      if (readSettings(db).packetFor !== null) {
        throw new ConcordError('invalid-request', 'A packet cannot be published. Its study can.');
      }
      // Labeling goes on meanwhile, so the copy is read as of one moment.
      const snapshot = openReader(db.path);
      try {
        snapshot.script('BEGIN');
        return await writeWhole(path, (file) => writeBundle(snapshot, file, options));
      } finally {
        snapshot.close();
      }
    },
  };
}
