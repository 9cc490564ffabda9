/** The tables whose changes make each of the Library's caches stale. */
const WATCHED = {
  items: ['items'],
  // A seat decides whether a hand-picked label counts, and so can move a reference.
  ratings: ['label_events', 'verdicts', 'rubrics', 'study', 'seats'],
  tags: ['tags'],
};

const revisionTriggers = Object.entries(WATCHED).flatMap(([subject, tables]) =>
  tables.flatMap((table) =>
    ['insert', 'update', 'delete'].map(
      (change) => `
CREATE TRIGGER ${table}_${change}_revises AFTER ${change} ON ${table}
BEGIN UPDATE revisions SET ${subject} = ${subject} + 1; END;`,
    ),
  ),
);

export const librarySchema = `
-- A tag can be an opinion, so it belongs to a rater, and others see it as they would a label.
CREATE TABLE tags (
  item  INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  rater TEXT NOT NULL,
  tag   TEXT NOT NULL,
  PRIMARY KEY (item, rater, tag)
) STRICT, WITHOUT ROWID;

CREATE TABLE saved_views (
  name     TEXT PRIMARY KEY,
  settings TEXT NOT NULL
) STRICT;

CREATE TABLE revisions (
  items   INTEGER NOT NULL,
  ratings INTEGER NOT NULL,
  tags    INTEGER NOT NULL
) STRICT;
INSERT INTO revisions VALUES (0, 0, 0);
${revisionTriggers.join('')}

-- Holds no text, only the places of words, under each item's key. It trails behind imports.
CREATE VIRTUAL TABLE search_index USING fts5 (
  words, content = '', contentless_delete = 1, tokenize = 'ascii'
);
-- It is written in many short commits, and merging each few of them would cost a quarter more.
INSERT INTO search_index (search_index, rank) VALUES ('automerge', 16), ('crisismerge', 64);
CREATE TABLE search_progress (last_item INTEGER NOT NULL) STRICT;
INSERT INTO search_progress VALUES (0);

-- The text of a transcript that is mostly encoded data, so that no snippet reads past that.
CREATE TABLE search_extracts (
  item     INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
  passages TEXT NOT NULL
) STRICT;

-- The highest keys are used again once they are free, so progress falls back with them.
CREATE TRIGGER items_leave_search AFTER DELETE ON items
WHEN OLD.key <= (SELECT last_item FROM search_progress)
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.key;
  UPDATE search_progress
  SET last_item = coalesce((SELECT max(key) FROM items WHERE key <= last_item), 0);
END;
`;
