import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { STUDY_EXTENSION } from '../../core/model/study.ts';
import { readRealNames } from '../../db/items/runs.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { readSettings, updateSettings } from '../../db/study/settings.ts';
import { listUnfinishedRemovals } from '../../db/study/unfinished-writes.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { PacketJournals } from '../packets/journals.ts';
import type { PreferenceFile } from '../preferences/preferences.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { adoptRubric } from './adopt-rubric.ts';
import { removeIfEmpty } from './remove-if-empty.ts';
import { summarize } from './summary.ts';

const EXAMPLE_NAME = 'Example study';

export function studyHandlers(
  studies: OpenStudies,
  jobs: JobRunner,
  journals: PacketJournals,
  preferences: PreferenceFile,
  folder: string,
): FeatureHandlers<'study'> {
  /** A packet has its study's name, so only its file's name tells it apart. */
  function remember(db: Connection): void {
    const { name, packetFor } = readSettings(db);
    preferences.remember(db.path, packetFor === null ? name : undefined);
  }

  function create(name: string, synthetic = false): Connection {
    const stem = name.replace(/[\\/:*?"<>|\p{Cc}]+/gu, '-').replace(/^\.+/, '') || 'Study';
    let path = join(folder, stem + STUDY_EXTENSION);
    for (let copy = 2; existsSync(path); copy++) {
      path = join(folder, `${stem} ${copy}${STUDY_EXTENSION}`);
    }
    const db = studies.create(path, { name, synthetic });
    remember(db);
    return db;
  }

  return {
    'study.create': ({ name, rubric }) => {
      const db = create(name);
      if (rubric) db.write(() => adoptRubric(db, rubric));
      return summarize(db);
    },
    'study.openExample': async () => {
      const path = join(folder, EXAMPLE_NAME + STUDY_EXTENSION);
      const earlier = existsSync(path) ? summarize(await studies.get(path)) : undefined;
      if (earlier?.synthetic && earlier.trajectories > 0) {
        preferences.remember(path, earlier.name);
        return earlier;
      }
      const { fillExample } = await import('../example/fill-example.ts');
      const db = create(EXAMPLE_NAME, true);
      await fillExample(db);
      return summarize(db);
    },
    'study.open': async ({ study, createIfMissing, remember: isListed }) => {
      // An updated packet may have been saved over the one that is open.
      if (journals.isOpen(study)) await studies.close(study);
      const db = await studies.open(study, { createIfMissing });
      if (isListed) remember(db);
      for (const key of db.isReadOnly ? [] : listUnfinishedRemovals(db)) {
        const { runRemoval } = await import('../import/remove-import.ts');
        // The study must open even so. Its summary says that the removal is unfinished.
        await runRemoval(jobs, db, key).catch(() => {});
      }
      return summarize(db);
    },
    'study.get': (_, { db }) => summarize(db),
    'study.runs': (_, { db }) => {
      const realNames = readRealNames(db);
      return summarize(db)
        .runs.map((run) => ({ ...run, name: realNames.get(run.name) ?? run.name }))
        .sort((a, b) => a.name.localeCompare(b.name));
    },
    'study.update': async ({ name, mode, rubric }, { db }) => {
      await db.writeWhenFree(() => {
        updateSettings(db, { name, mode });
        if (rubric) adoptRubric(db, rubric);
      });
      if (name !== undefined && preferences.read().recentStudies.includes(db.path)) remember(db);
      return summarize(db);
    },
    'study.close': async ({ study }) => {
      await studies.closeWhenIdle(study);
      return null;
    },
    'study.removeIfEmpty': async (_, { db }) => {
      await studies.close(db.path);
      removeIfEmpty(db.path);
      return null;
    },
    'study.recent': () => preferences.listRecent(),
  };
}
