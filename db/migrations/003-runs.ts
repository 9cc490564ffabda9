export const runsSchema = `
-- 'finished', 'early' or 'error'. Null for an item with no transcript.
ALTER TABLE items ADD COLUMN ending TEXT;

-- A run is a base name, which a log or the user gave, and a condition, which is JSON. From the two
-- come its name for blind raters, in run, and its real name, if that differs.
ALTER TABLE items ADD COLUMN base_run TEXT;
ALTER TABLE items ADD COLUMN condition TEXT;
ALTER TABLE items ADD COLUMN real_run TEXT;
-- A trajectory can be named by the hash of its transcript, or by the hash of that and its condition.
-- One of the two is its id, and this is the other.
ALTER TABLE items ADD COLUMN other_id TEXT;

UPDATE items SET base_run = run, (ending, condition) = (
  SELECT ending_of(format, record, steps), coalesce(condition_in(format, metadata, revealing), '{}')
  FROM (SELECT 1) LEFT JOIN transcripts ON item = key)
WHERE run IS NOT NULL;
UPDATE items SET other_id = id_under(id, condition) WHERE condition <> '{}';
CREATE INDEX items_by_condition ON items (base_run, suite, condition);
WITH
  conditions AS MATERIALIZED (
    SELECT base_run, suite, condition, metadata, min(key) FROM items WHERE run IS NOT NULL GROUP BY 1, 2, 3),
  families AS MATERIALIZED (
    SELECT base_run, suite, differences(json_group_array(json(condition))) AS differing
    FROM conditions GROUP BY 1, 2),
  runs AS MATERIALIZED (
    SELECT base_run, suite, condition, name_run(base_run, condition, metadata, differing) AS names
    FROM conditions JOIN families USING (base_run, suite))
UPDATE items SET run = names ->> 'blind', real_run = nullif(names ->> 'real', names ->> 'blind')
FROM runs WHERE (items.base_run, items.suite, items.condition) = (runs.base_run, runs.suite, runs.condition)
  AND (names ->> 'real' <> run OR names ->> 'blind' <> run);
CREATE INDEX items_by_real_run ON items (real_run, run) WHERE real_run IS NOT NULL;
CREATE INDEX items_by_other_id ON items (other_id) WHERE other_id IS NOT NULL;

-- Each task's part of the split, under a hash of its name. It outlives the task's trajectories, so
-- that removing them and importing them again cannot move it.
CREATE TABLE split_tasks (
  id       TEXT PRIMARY KEY,
  part     TEXT NOT NULL CHECK (part IN ('development', 'test')),
  overlaps INTEGER NOT NULL  -- whether it is a test task with a near-duplicate in development
) STRICT, WITHOUT ROWID;

-- What near-duplicates are found by, so that an import need not read the earlier transcripts.
CREATE TABLE split_requests (
  item        INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
  fingerprint TEXT
) STRICT;

-- An earlier split went by each task's name, and stays as it was.
INSERT INTO split_requests SELECT item, fingerprint_of(steps) FROM judge_split, transcripts;
INSERT INTO split_tasks SELECT value ->> 'id', value ->> 'part', value ->> 'overlaps'
FROM judge_split, json_each(split_by_name(seed, test_share, (
  SELECT json_group_array(json_array(task, fingerprint)) FROM (
    SELECT DISTINCT suite || '/' || task AS task, fingerprint
    FROM items LEFT JOIN split_requests ON item = key WHERE step_count IS NOT NULL ORDER BY 1, 2))));
`;
