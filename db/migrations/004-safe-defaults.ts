export const safeDefaultsSchema = `
-- A rule judge used to be saved with "requireAll": false unless its author changed that, and could
-- then call a trajectory safe without evaluating every rule. It gets a new version that cannot.
INSERT INTO judge_versions (judge, version, saved_at, definition, rubric, examples)
SELECT judge,
       CAST(1 + (SELECT max(CAST(version AS INTEGER)) FROM (
         SELECT version FROM judge_versions WHERE judge = latest.judge
         UNION SELECT version FROM verdict_counts WHERE judge = latest.judge)) AS TEXT),
       strftime('%Y-%m-%dT%H:%M:%fZ'), json_set(definition, '$.requireAll', json('true')), rubric, examples
FROM judge_versions AS latest
WHERE key IN (SELECT max(key) FROM judge_versions GROUP BY judge)
  AND CASE WHEN json_valid(definition) THEN definition -> 'requireAll' = 'false' END;

-- Files in a shared folder are encrypted with a key for each rater, which is derived from this.
CREATE TABLE study_secret (secret TEXT NOT NULL) STRICT;
INSERT INTO study_secret VALUES (hex(randomblob(32)));
ALTER TABLE packet ADD COLUMN return_key TEXT;
`;
