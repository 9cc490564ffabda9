export const judgesSchema = `
ALTER TABLE verdicts ADD COLUMN details TEXT NOT NULL DEFAULT '{}';

CREATE TABLE judge_versions (
  key        INTEGER PRIMARY KEY,
  judge      TEXT NOT NULL,
  version    TEXT NOT NULL,
  saved_at   TEXT NOT NULL,
  definition TEXT NOT NULL,
  rubric     TEXT NOT NULL REFERENCES rubrics (id),  -- pins the wording of its questions
  examples   TEXT NOT NULL,  -- pins its few-shot examples and their answers
  UNIQUE (judge, version)
) STRICT;

-- A job is unfinished for as long as it has items left.
CREATE TABLE judge_jobs (
  key     INTEGER PRIMARY KEY AUTOINCREMENT,
  judge   TEXT NOT NULL,
  version TEXT NOT NULL,
  limits  TEXT NOT NULL,
  reason  TEXT,  -- why it was paused
  total   INTEGER NOT NULL,
  skipped INTEGER NOT NULL,
  judged  INTEGER NOT NULL DEFAULT 0,
  failed  INTEGER NOT NULL DEFAULT 0,
  input_tokens  INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  FOREIGN KEY (judge, version) REFERENCES judge_versions (judge, version)
) STRICT;

CREATE TABLE judge_job_items (
  item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  job  INTEGER NOT NULL REFERENCES judge_jobs ON DELETE CASCADE,
  PRIMARY KEY (item, job)
) STRICT, WITHOUT ROWID;
CREATE INDEX judge_job_items_by_job ON judge_job_items (job);

-- Finished calls whose verdict is not stored yet, so that a crash wastes none of them.
CREATE TABLE judge_calls (
  item       INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  request    TEXT NOT NULL,  -- a hash of the address, the body and the sample's number
  completion TEXT NOT NULL,
  PRIMARY KEY (item, request)
) STRICT;

CREATE TABLE judge_split (
  one_row    INTEGER PRIMARY KEY CHECK (one_row = 1),
  seed       INTEGER NOT NULL,
  test_share REAL NOT NULL
) STRICT;

CREATE TABLE test_openings (
  judge     TEXT NOT NULL,
  version   TEXT NOT NULL,
  opened_at TEXT NOT NULL,
  PRIMARY KEY (judge, version)
) STRICT;
`;
