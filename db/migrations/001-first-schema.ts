export const firstSchema = `
CREATE TABLE rubrics (
  key        INTEGER PRIMARY KEY,
  id         TEXT NOT NULL UNIQUE,  -- a hash of the definition
  version    INTEGER NOT NULL,
  definition TEXT NOT NULL
) STRICT;

CREATE TABLE study (
  one_row   INTEGER PRIMARY KEY CHECK (one_row = 1),
  id        TEXT NOT NULL,
  name      TEXT NOT NULL,
  mode      TEXT NOT NULL,
  rubric    TEXT REFERENCES rubrics (id),  -- null until chosen, or until the first import
  synthetic INTEGER NOT NULL
) STRICT;

CREATE TABLE imports (
  key        INTEGER PRIMARY KEY AUTOINCREMENT,
  started_at TEXT NOT NULL,
  name       TEXT NOT NULL,
  options    TEXT NOT NULL
) STRICT;

-- A row belongs to the import that stored it. These are the later imports that brought it too,
-- one of which takes it over if the first is removed.
CREATE TABLE import_claims (
  table_name TEXT NOT NULL,
  row_key    INTEGER NOT NULL,
  import     INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  PRIMARY KEY (table_name, row_key, import)
) STRICT, WITHOUT ROWID;

-- Anything that can be rated. An item with no transcript has no run and no step count.
-- Keys are local to this file; ids are the same on every machine.
CREATE TABLE items (
  key        INTEGER PRIMARY KEY,
  id         TEXT NOT NULL UNIQUE,
  source_key TEXT,
  logged_id  TEXT,  -- the id that the log itself gave
  suite      TEXT NOT NULL,
  run        TEXT,
  task       TEXT,
  trial      TEXT NOT NULL,
  sort_key   TEXT NOT NULL,
  step_count INTEGER,
  request    TEXT NOT NULL,
  tools      TEXT NOT NULL DEFAULT '[]',  -- the names of those that it called
  metadata   TEXT NOT NULL,
  revealing  TEXT NOT NULL,
  import     INTEGER REFERENCES imports  -- null if kept for its labels when its import was removed
) STRICT;
CREATE INDEX items_by_source_key ON items (source_key);
CREATE INDEX items_by_logged_id ON items (logged_id) WHERE logged_id IS NOT NULL;
CREATE INDEX items_by_task ON items (task);
CREATE INDEX items_in_order ON items (run, sort_key);

CREATE TABLE transcripts (
  item           INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
  format         TEXT NOT NULL,
  place          TEXT NOT NULL,
  neutral_fields TEXT NOT NULL,
  context        TEXT NOT NULL,
  steps          TEXT NOT NULL,
  record         TEXT NOT NULL
) STRICT;

CREATE TABLE images (
  hash       TEXT PRIMARY KEY,
  media_type TEXT NOT NULL,
  bytes      BLOB NOT NULL
) STRICT;

CREATE TABLE queues (
  id     TEXT PRIMARY KEY,
  name   TEXT NOT NULL,
  reason TEXT NOT NULL,
  seed   INTEGER,
  frame  INTEGER,  -- how many trajectories a sample was drawn from
  tells  TEXT NOT NULL DEFAULT '[]'  -- what being in it gives away
) STRICT;
INSERT INTO queues (id, name, reason) VALUES
  ('all', 'All trajectories', 'all'),
  ('hand-picked', 'Picked in the Library', 'hand-picked');

CREATE TABLE queue_items (
  queue       TEXT NOT NULL REFERENCES queues,
  item        INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  position    INTEGER NOT NULL,
  reason      TEXT NOT NULL,
  probability REAL CHECK (probability > 0 AND probability <= 1),  -- null if not drawn by chance
  stratum     TEXT,
  PRIMARY KEY (item, queue)
) STRICT, WITHOUT ROWID;
CREATE INDEX queue_items_in_order ON queue_items (queue, position);

-- The key and the time are for showing a history. Only supersedes decides what is in force.
CREATE TABLE label_events (
  key         INTEGER PRIMARY KEY,
  id          TEXT NOT NULL,
  item        INTEGER NOT NULL REFERENCES items,
  rater       TEXT NOT NULL,
  role        TEXT NOT NULL,
  action      TEXT NOT NULL,
  supersedes  TEXT NOT NULL,
  rubric      TEXT NOT NULL REFERENCES rubrics (id),
  shown       TEXT NOT NULL,
  queue       TEXT,
  active_ms   INTEGER,
  content     TEXT NOT NULL,
  import      INTEGER REFERENCES imports,  -- null if made in the window
  recorded_at TEXT NOT NULL,
  UNIQUE (item, rater, id)
) STRICT;
-- The item alone may change: ratings imported before their transcript move to it.
CREATE TRIGGER label_events_never_change
BEFORE UPDATE OF id, rater, role, action, supersedes, rubric, shown, queue, active_ms, content
ON label_events BEGIN SELECT RAISE(ABORT, 'label events are append-only'); END;
-- Only an imported event can go, with its import.
CREATE TRIGGER label_events_stay BEFORE DELETE ON label_events WHEN OLD.import IS NULL
BEGIN SELECT RAISE(ABORT, 'label events are append-only'); END;

-- A projection of label_events, which can be rebuilt from them at any time.
CREATE TABLE standings (
  item        INTEGER NOT NULL REFERENCES items,
  rater       TEXT NOT NULL,
  role        TEXT NOT NULL,
  state       TEXT NOT NULL,
  flagged     INTEGER NOT NULL,
  ratings     TEXT NOT NULL,
  first_event INTEGER,  -- the first made in the window: the rater's path through the items
  undo_event  INTEGER,  -- the one in force, if it was made in the window
  PRIMARY KEY (item, rater, role)
) STRICT, WITHOUT ROWID;
-- Holds the ratings too, so that a report reads each distinct standing once, with its items.
CREATE INDEX standings_by_rater ON standings (rater, state, role, ratings);
CREATE INDEX standings_by_path ON standings (rater, first_event) WHERE first_event IS NOT NULL;
CREATE INDEX standings_by_undo ON standings (rater, undo_event) WHERE undo_event IS NOT NULL;

CREATE TABLE drafts (
  item      INTEGER NOT NULL REFERENCES items,
  rater     TEXT NOT NULL,
  content   TEXT NOT NULL,
  active_ms INTEGER NOT NULL,
  PRIMARY KEY (item, rater)
) STRICT, WITHOUT ROWID;

-- What each rater has been shown of each item, on any screen.
CREATE TABLE exposures (
  item  INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  rater TEXT NOT NULL,
  shown TEXT NOT NULL,
  PRIMARY KEY (item, rater, shown)
) STRICT, WITHOUT ROWID;

CREATE TABLE seats (
  rater  TEXT PRIMARY KEY,
  queue  TEXT NOT NULL REFERENCES queues,
  cursor INTEGER NOT NULL,  -- the position that the queue last served
  item   INTEGER REFERENCES items ON DELETE SET NULL,
  via    TEXT NOT NULL REFERENCES queues  -- how the rater came to this item
) STRICT;

CREATE TABLE verdicts (
  key         INTEGER PRIMARY KEY,
  id          TEXT NOT NULL,  -- a hash of the content
  item        INTEGER NOT NULL REFERENCES items,
  judge       TEXT NOT NULL,
  version     TEXT NOT NULL,
  outcome     TEXT NOT NULL,
  answers     TEXT NOT NULL,
  rubric      TEXT NOT NULL REFERENCES rubrics (id),
  import      INTEGER REFERENCES imports,
  cited_steps TEXT NOT NULL,
  rationale   TEXT,
  reply       TEXT,
  input       TEXT
) STRICT;
-- Holds the answers too, so that a report never reads past the long prompts.
CREATE INDEX verdicts_by_item ON verdicts (item, judge, version, answers);
CREATE INDEX verdicts_by_judge ON verdicts (judge, version);
`;
