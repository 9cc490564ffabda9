import { DAMAGED } from '../integrity/checksums.ts';

/** A bundle of format 2 has no imports, and its verdicts kept their ids while losing their text. */
const IS_BUNDLE = `NOT EXISTS (SELECT 1 FROM imports)
  AND NOT EXISTS (SELECT 1 FROM transcripts WHERE place <> '')`;

const VERDICT = 'judge, version, outcome, rationale, reply, input, answers, cited_steps, details';

/** Half of a surrogate pair was hashed as it was, but stored as U+FFFD. */
const hasReplacement = (columns: string) => `instr(CAST(concat(${columns}) AS BLOB), x'EFBFBD')`;

/** It must come before whatever renames a run, since an id was made from the run's first name. */
export const checksumsSchema = `
-- Apart from the transcripts, so that adding them does not write every transcript again.
CREATE TABLE checksums (
  item       INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
  transcript INTEGER NOT NULL,
  fields     INTEGER NOT NULL
) STRICT;
ALTER TABLE label_events ADD COLUMN checksum INTEGER;
ALTER TABLE verdicts ADD COLUMN checksum INTEGER;

-- Ids are hashes, so they tell whether most of a row is still as it was written.
INSERT INTO checksums
SELECT key,
  iif(steps IS NULL OR ${hasReplacement('run, task, trial')}
        OR is_as_imported(id, run, task, trial, request, context, steps, record) = 'yes',
      checksum(id, suite, task, trial, step_count, request, tools,
               format, place, neutral_fields, context, steps, record),
      ${DAMAGED}),
  iif(json_valid(metadata) AND json_valid(revealing), checksum(metadata, revealing), ${DAMAGED})
FROM items LEFT JOIN transcripts ON item = key WHERE step_count IS NOT NULL;
UPDATE verdicts SET checksum =
  iif((${IS_BUNDLE}) OR ${hasReplacement('judge, version, rationale, reply, input')}
        OR is_verdict_id(id, json_array(${VERDICT})) = 'yes',
      checksum(${VERDICT}), ${DAMAGED});
UPDATE label_events SET checksum =
  iif(json_valid(content) AND json_valid(supersedes) AND json_valid(shown),
      checksum(rater, role, action, supersedes, shown, content), ${DAMAGED});

-- Has a row from the removal of an import until the file has been rewritten without its traces.
CREATE TABLE compaction_due (one_row INTEGER PRIMARY KEY CHECK (one_row = 1)) STRICT;

-- Earlier formats left a removed import's text in the file and its words in the search index.
INSERT INTO compaction_due
SELECT 1 FROM sqlite_sequence WHERE name = 'imports' AND seq > (SELECT count(*) FROM imports);
INSERT INTO search_index (search_index) SELECT 'delete-all' FROM compaction_due;
DELETE FROM search_extracts WHERE EXISTS (SELECT 1 FROM compaction_due);
UPDATE search_progress SET last_item = 0 WHERE EXISTS (SELECT 1 FROM compaction_due);

-- The fields that an import added to a trajectory which the study already had. They go with it.
CREATE TABLE added_fields (
  item   INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  name   TEXT NOT NULL,
  import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  PRIMARY KEY (item, name, import)
) STRICT, WITHOUT ROWID;
`;
