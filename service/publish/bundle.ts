import type { BundleContents, BundleOptions, Published } from '../../core/contract/publish.ts';
import { literalPattern } from '../../core/util/literal-pattern.ts';
import { listContents } from '../../db/publish/contents.ts';
import { Publication } from '../../db/publish/publication.ts';
import { countPublished, listKeptText, PublishedCopy } from '../../db/publish/published-copy.ts';
import { listKnownRaters } from '../../db/sampling/assignments.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import { createStudyFile } from '../../db/sqlite/open.ts';
import { readSettings } from '../../db/study/settings.ts';
import { writeWhole } from '../export/write-file.ts';
import { loadMasker } from '../packets/masks.ts';
import type { StudyTask } from '../runtime/task.ts';

/** Shorter names, such as initials, would be found everywhere. */
const SHORTEST_SOUGHT = 3;
/** Characters on each side of a name, enough to tell the rater from a word such as "lead". */
const AROUND = 30;

/** Numbered in an order that the study's id decides, and the bundle has another id. */
function pseudonymsOf(db: Connection): Published['raters'] {
  const { id } = readSettings(db);
  const names = listKnownRaters(db);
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
      return [...byPlace].flatMap(([place, texts]) => {
        const [, text] = texts.find(([, each]) => word.test(each)) ?? [];
        if (text === undefined) return [];
        const at = text.search(word);
        const excerpt = text.slice(Math.max(0, at - AROUND), at + rater.length + AROUND);
        return { rater, place, excerpt: excerpt.replace(/\s+/g, ' ').toWellFormed() };
      });
    });
}

export function previewBundle(
  { fields }: { fields?: string[] },
  { db }: StudyTask,
): BundleContents {
  return listContents(db, fields);
}

async function fillBundle(
  file: string,
  options: BundleOptions,
  { db: study, progress }: StudyTask,
): Promise<Published> {
  const contents = listContents(study, options.fields);
  const fields = contents.fields.filter(({ isIncluded }) => isIncluded).map(({ name }) => name);
  const hasText = options.transcripts || options.notes || options.prompts;
  const masker = await loadMasker(study, hasText ? options : { masks: [], patterns: [] });
  const { name, synthetic } = readSettings(study);
  const raters = pseudonymsOf(study);
  const pseudonyms = new Map(raters.map(({ name, pseudonym }) => [name, pseudonym]));
  const bundle = createStudyFile(file, { name, synthetic });
  try {
    // With no log, nothing is written twice.
    bundle.pragma('journal_mode = DELETE');
    bundle.script('BEGIN');
    const publication = new Publication(study, bundle, { options, fields, masker, pseudonyms });
    new PublishedCopy(publication).fill(progress);
    bundle.script('COMMIT');
    const mentions = mentionsIn(bundle, raters);
    return { ...contents, ...countPublished(bundle), masked: masker.count, raters, mentions };
  } finally {
    bundle.close();
  }
}

export function writeBundle(
  { path, ...options }: BundleOptions & { path: string },
  task: StudyTask,
): Promise<Published> {
  return writeWhole(path, (file) => fillBundle(file, options, task));
}
