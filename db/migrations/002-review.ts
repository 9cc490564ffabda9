export const reviewSchema = `
-- Events that a reviewer made in someone else's name: the side that they kept of a rater's
-- conflict, and the withdrawal of a decision that their own replaced.
CREATE TABLE proxy_events (
  event    INTEGER PRIMARY KEY REFERENCES label_events,
  reviewer TEXT NOT NULL,
  decision TEXT  -- the id of the event whose undoing undoes this one too
) STRICT;

CREATE TABLE reopenings (
  key         INTEGER PRIMARY KEY AUTOINCREMENT,
  item        INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  reviewer    TEXT NOT NULL,
  reason      TEXT NOT NULL,
  after_event INTEGER NOT NULL,  -- only a decision with a higher key closes it
  recorded_at TEXT NOT NULL
) STRICT;
CREATE INDEX reopenings_by_item ON reopenings (item);

CREATE TABLE error_causes (
  item     INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  judge    TEXT NOT NULL,
  version  TEXT NOT NULL,
  question TEXT NOT NULL,
  cause    TEXT NOT NULL,
  PRIMARY KEY (item, judge, version, question, cause)
) STRICT, WITHOUT ROWID;

CREATE INDEX standings_for_review ON standings (item) WHERE flagged OR role = 'adjudication';
`;
