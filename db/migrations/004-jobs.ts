/** The home folder has the same table, for the jobs that are not recorded in their study. */
export const jobsTable = `
CREATE TABLE IF NOT EXISTS jobs (
  key        INTEGER PRIMARY KEY,
  study      TEXT NOT NULL,  -- its path, or '' in the study itself
  id         TEXT NOT NULL,
  kind       TEXT NOT NULL,
  title      TEXT NOT NULL,
  is_routine INTEGER NOT NULL DEFAULT 0,
  state      TEXT NOT NULL,  -- 'running' is true only while the lease is live
  done       REAL NOT NULL DEFAULT 0,
  total      REAL,
  error      TEXT,
  checkpoint TEXT,           -- what its kind needs to resume it
  lease      TEXT,
  cancel_requested INTEGER NOT NULL DEFAULT 0,
  UNIQUE (study, id)
) STRICT;
`;

export const jobsSchema = `${jobsTable}
-- The trajectories that a job has left to do.
CREATE TABLE job_items (
  item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
  job  INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  PRIMARY KEY (item, job)
) STRICT, WITHOUT ROWID;
CREATE INDEX job_items_by_job ON job_items (job);

INSERT INTO jobs (key, study, id, kind, title, state, done, total, error, checkpoint)
SELECT key, '', 'judge:' || judge || '@' || version, 'judge',
  'Judge ' || judge || ', version ' || version,
  CASE WHEN key NOT IN (SELECT job FROM judge_job_items) THEN 'finished'
       WHEN reason = 'You paused it.' THEN 'cancelled'
       WHEN reason IS NULL OR reason = 'The study was closed.' THEN 'interrupted'
       ELSE 'failed' END AS state,
  judged + failed, total,
  iif(reason IS NULL, NULL, json_object('code', 'unavailable', 'message', reason)),
  json_object('judge', judge, 'version', version, 'limits', iif(json_valid(limits), json(limits), json('{}')),
              'judged', judged, 'failed', failed, 'skipped', skipped,
              'inputTokens', input_tokens, 'outputTokens', output_tokens)
FROM judge_jobs WHERE key IN (SELECT max(key) FROM judge_jobs GROUP BY judge, version);
UPDATE jobs SET error = NULL WHERE state <> 'failed';
INSERT INTO job_items SELECT item, job FROM judge_job_items WHERE job IN (SELECT key FROM jobs);
DROP TABLE judge_job_items;
DROP TABLE judge_jobs;
`;
