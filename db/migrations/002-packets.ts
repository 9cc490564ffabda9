export const packetsSchema = `
-- In a lead's study: how packets are made, and when each rater's work last went out and came in.
CREATE TABLE packet_settings (
  one_row  INTEGER PRIMARY KEY CHECK (one_row = 1),
  settings TEXT NOT NULL
) STRICT;

CREATE TABLE packet_traffic (
  rater     TEXT PRIMARY KEY,
  packed_at TEXT,
  packed    TEXT,  -- a hash of the rubric, assignments and settings that went out
  merged_at TEXT
) STRICT;

-- In a packet.
CREATE TABLE packet (
  one_row    INTEGER PRIMARY KEY CHECK (one_row = 1),
  packed_at  TEXT NOT NULL,
  is_masked  INTEGER NOT NULL,
  preview_of TEXT,  -- the lead's study, if this is a scratch copy to look at
  preview_by TEXT,
  read_rubric TEXT  -- the version whose guidelines the rater has read
) STRICT;

-- The events that came from the lead, or have been saved to send back.
CREATE TABLE sent_events (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
`;
