export const plansSchema = `
-- How a planned queue was made. It names no rater: their parts are in assignments.
CREATE TABLE plans (
  queue     TEXT PRIMARY KEY REFERENCES queues,
  wave      INTEGER UNIQUE,    -- a sample is drawn from what earlier waves left; null for discovery
  set_aside INTEGER NOT NULL,  -- how many practice and example items it could not draw
  design    TEXT NOT NULL
) STRICT;

-- Those whose work was reassigned. They get no more unless they are asked for by name.
CREATE TABLE leavers (rater TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Labels up to this event may have shaped a gold item's answers, so are not marked against them.
CREATE TABLE gold_origins (
  item       INTEGER PRIMARY KEY REFERENCES gold ON DELETE CASCADE,
  last_event INTEGER NOT NULL
) STRICT;
`;
