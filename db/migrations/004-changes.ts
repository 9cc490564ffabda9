const EVERY_CHANGE = ['insert', 'update', 'delete'];

const OLD_TRIGGERS = {
  items: ['update', 'delete'],
  label_events: ['update', 'delete'],
  verdicts: ['update', 'delete'],
  rubrics: EVERY_CHANGE,
  study: EVERY_CHANGE,
  tags: EVERY_CHANGE,
  judge_split: ['insert'],
  judge_versions: ['insert'],
  test_openings: ['insert'],
};

const dropTriggers = Object.entries(OLD_TRIGGERS).flatMap(([table, changes]) =>
  changes.map((change) => `DROP TRIGGER ${table}_${change}_revises;`),
);

export const changesSchema = `
${dropTriggers.join('\n')}
DROP TABLE revisions;

-- A counter for each topic. Whichever connection writes keeps them: see db/changes/revisions.ts.
CREATE TABLE revisions (name TEXT PRIMARY KEY, n INTEGER NOT NULL) STRICT, WITHOUT ROWID;
`;
