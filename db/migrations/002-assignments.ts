export const assignmentsSchema = `
-- Null in a lead's study. A packet keeps the id of the study that it came from.
ALTER TABLE study ADD COLUMN packet_for TEXT;

-- A planned queue serves each rater their own assignments. Its queue_items are the sample.
ALTER TABLE queues ADD COLUMN planned INTEGER NOT NULL DEFAULT 0;

CREATE TABLE assignments (
  queue    TEXT NOT NULL REFERENCES queues,
  rater    TEXT NOT NULL,
  position INTEGER NOT NULL,
  item     INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  role     TEXT NOT NULL,
  PRIMARY KEY (queue, rater, position),
  UNIQUE (item, rater, role, queue)
) STRICT, WITHOUT ROWID;

-- Items with known answers. Those for practice are shown to a rater who has tried them.
CREATE TABLE gold (
  item    INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
  use     TEXT NOT NULL CHECK (use IN ('practice', 'hidden')),
  content TEXT NOT NULL
) STRICT;

-- Whether the rubric has since come to ask something that the label does not answer.
ALTER TABLE standings ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;

ALTER TABLE seats ADD COLUMN role TEXT NOT NULL DEFAULT 'rating';

ALTER TABLE drafts RENAME TO drafts_without_role;
CREATE TABLE drafts (
  item      INTEGER NOT NULL REFERENCES items,
  rater     TEXT NOT NULL,
  role      TEXT NOT NULL,
  content   TEXT NOT NULL,
  active_ms INTEGER NOT NULL,
  PRIMARY KEY (item, rater, role)
) STRICT, WITHOUT ROWID;
INSERT INTO drafts SELECT item, rater, 'rating', content, active_ms FROM drafts_without_role;
DROP TABLE drafts_without_role;
`;
