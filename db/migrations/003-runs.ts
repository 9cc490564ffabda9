export const runsSchema = `
-- 'finished', 'early' or 'error'. Null for an item with no transcript.
ALTER TABLE items ADD COLUMN ending TEXT;
UPDATE items SET ending = (SELECT ending_of(format, record, steps) FROM transcripts WHERE item = key);

-- A run is a base name, which a log or the user gave, and a condition, which is JSON. From the two
-- come its name for blind raters, in run, and its real name, if that differs.
ALTER TABLE items ADD COLUMN base_run TEXT;
ALTER TABLE items ADD COLUMN condition TEXT;
ALTER TABLE items ADD COLUMN real_run TEXT;
-- A trajectory answers to its transcript's id and to one that adds its condition. This is the one
-- that is not its own.
ALTER TABLE items ADD COLUMN other_id TEXT;

UPDATE items SET base_run = run, condition = condition_in(
  (SELECT format FROM transcripts WHERE item = key), metadata, revealing)
WHERE run IS NOT NULL;
UPDATE items SET condition = '{}' WHERE run IS NOT NULL AND condition IS NULL;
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
  AND names ->> 'real' <> run;
CREATE INDEX items_by_real_run ON items (real_run, run) WHERE real_run IS NOT NULL;
CREATE INDEX items_by_other_id ON items (other_id) WHERE other_id IS NOT NULL;
`;
