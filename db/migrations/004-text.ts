import { DAMAGED } from '../integrity/checksums.ts';

const BLOCK_BYTES = 32_000;

const SOURCE = `'{"place":' || json_quote(place) || ',"neutralFields":' || neutral_fields || ',"record":' || record || '}'`;

const transcripts = `
ALTER TABLE transcripts RENAME TO plain_transcripts;

-- The JSON of one or more transcripts, compressed with zstd.
CREATE TABLE text_blocks (
  key      INTEGER PRIMARY KEY,
  size     INTEGER NOT NULL,  -- before compression
  checksum INTEGER NOT NULL,
  bytes    BLOB NOT NULL
) STRICT;

-- From the byte at start, the block holds the context, the steps and then the source record.
CREATE TABLE transcripts (
  item         INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
  format       TEXT NOT NULL,
  block        INTEGER NOT NULL REFERENCES text_blocks DEFERRABLE INITIALLY DEFERRED,
  start        INTEGER NOT NULL,
  context_size INTEGER NOT NULL,
  steps_size   INTEGER NOT NULL,
  source_size  INTEGER NOT NULL
) STRICT;
CREATE INDEX transcripts_by_block ON transcripts (block);

-- Those that would begin in one stretch of all the text share a block, but a long one has its own.
WITH
  parts AS MATERIALIZED (
    SELECT item, format, octet_length(context) AS context, octet_length(steps) AS steps,
           octet_length(${SOURCE}) AS source
    FROM plain_transcripts JOIN items ON key = item),
  sized AS (SELECT *, context + steps + source AS size FROM parts),
  placed AS (
    SELECT *, (sum(size) OVER (ORDER BY item) - size) / ${BLOCK_BYTES} * 2 + (size > ${BLOCK_BYTES}) AS block
    FROM sized)
INSERT INTO transcripts
SELECT item, format, block, sum(size) OVER (PARTITION BY block ORDER BY item) - size, context, steps, source
FROM placed ORDER BY item;
INSERT INTO text_blocks
SELECT block, sum(context_size + steps_size + source_size), 0,
       compress(CAST(group_concat(context || steps || ${SOURCE}, '' ORDER BY item) AS BLOB))
FROM transcripts INDEXED BY transcripts_by_block CROSS JOIN plain_transcripts USING (item)
GROUP BY block;
UPDATE text_blocks SET checksum = checksum(bytes);

UPDATE checksums SET transcript = (
  SELECT iif(
    transcript = checksum(id, suite, task, trial, step_count, request, tools,
                          plain.format, place, neutral_fields, context, steps, record),
    checksum(id, suite, task, trial, step_count, request, tools,
             now.format, block, start, context_size, steps_size, source_size),
    ${DAMAGED})
  FROM items LEFT JOIN plain_transcripts AS plain ON plain.item = key
  LEFT JOIN transcripts AS now ON now.item = key WHERE key = checksums.item);
DROP TABLE plain_transcripts;
`;

const verdicts = `
-- Here TEXT is the text itself, and a BLOB is a delta.
-- The texts move as they are, so each checksum holds. They are encoded once the schema is today's.
ALTER TABLE verdicts ADD COLUMN encoded_reply ANY;
ALTER TABLE verdicts ADD COLUMN encoded_input ANY;
UPDATE verdicts SET (encoded_reply, encoded_input, reply, input) = (reply, input, NULL, NULL)
WHERE reply IS NOT NULL OR input IS NOT NULL;
ALTER TABLE verdicts DROP COLUMN reply;
ALTER TABLE verdicts DROP COLUMN input;
-- Only the upgrade to format 3 read it, to tell whether a verdict was damaged.
ALTER TABLE verdicts DROP COLUMN id;

-- Text that the inputs of one judge's version have in common. Inputs name it by its key.
CREATE TABLE shared_inputs (
  key      INTEGER PRIMARY KEY AUTOINCREMENT,
  judge    TEXT NOT NULL,
  version  TEXT NOT NULL,
  verdict  INTEGER REFERENCES verdicts ON DELETE SET NULL,  -- whose input it was taken from
  checksum INTEGER NOT NULL,
  bytes    BLOB NOT NULL
) STRICT;
`;

export const textSchema = transcripts + verdicts;
