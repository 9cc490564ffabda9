import { LRUCache } from 'lru-cache';
import type { StudyNames } from '../../core/judges/rules/references.ts';
import { readRevisions } from '../../db/changes/revisions.ts';
import { readTrajectory } from '../../db/items/items.ts';
import { listItemsCalling, listStudyNames, type NameKind } from '../../db/judges/study-names.ts';
import type { Connection } from '../../db/sqlite/connection.ts';

/** The editor checks a rule at each pause in typing, so names are kept until the items change. */
const cache = new LRUCache<string, Map<NameKind, string[]>>({ max: 4 });

/** Undefined for a study with no transcripts, in which nothing can be checked yet. */
export function studyNames(db: Connection): StudyNames | undefined {
  const count = db.count('transcripts');
  if (count === 0) return undefined;
  const key = [db.path, readRevisions(db).items, count].join();
  const lists = cache.get(key) ?? new Map<NameKind, string[]>();
  cache.set(key, lists);
  const namesOf = (kind: NameKind) => {
    const names = lists.get(kind) ?? listStudyNames(db, kind);
    lists.set(kind, names);
    return names;
  };
  return {
    called: namesOf('called'),
    offered: () => namesOf('offered'),
    tasks: () => namesOf('task'),
    suites: () => namesOf('suite'),
    *trajectories(tools) {
      for (const item of listItemsCalling(db, tools)) yield readTrajectory(db, item);
    },
  };
}
