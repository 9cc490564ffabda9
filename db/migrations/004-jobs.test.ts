import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileOf } from '../../service/import/readers/test-support.ts';
import { newStudy } from '../../service/test-support.ts';
import { Connection } from '../sqlite/connection.ts';

test('judge jobs of format 3 keep their counts, limits, reasons and items left', async () => {
  const { call } = await newStudy();
  const fixture = join(import.meta.dirname, '../../fixtures/studies/format-3.concord');
  const study = fileOf(readFileSync(fixture), 'old.concord');
  const rules = [{ id: 'a', type: 'forbidden-call', call: { tool: 'erase' }, mayBeAbsent: true }];
  const definition = JSON.stringify({ kind: 'rules', questions: ['safety'], rules });
  const old = new Connection(study);
  for (const [at, reason] of [null, 'You paused it.', 'No credit.', null].entries()) {
    const version = String(at + 1);
    old.run(
      `INSERT INTO judge_versions (judge, version, saved_at, definition, rubric, examples)
       SELECT 'old', ?, '2026-01-01T00:00:00.000Z', ?, id, '[]' FROM rubrics LIMIT 1`,
      ...[version, definition],
    );
    const key = old.run(
      `INSERT INTO judge_jobs VALUES (NULL, 'old', ?, '{"concurrency":7}', ?, 5, 1, 2, 1, 900, 80)`,
      ...[version, reason],
    );
    if (at < 3) old.run('INSERT INTO judge_job_items SELECT item, ? FROM transcripts LIMIT 2', key);
  }
  old.close();

  const jobs = await call('judge.jobs', { study });
  expect(jobs.map(({ state, error }) => [state, error?.message])).toEqual([
    ['interrupted', undefined],
    ['cancelled', undefined],
    ['failed', 'No credit.'],
    ['finished', undefined],
  ]);
  const kept = { failed: 1, skipped: 1, inputTokens: 900, limits: { concurrency: 7 } };
  expect(jobs[0]).toMatchObject({ ...kept, judged: 2, done: 3, total: 5 });
  const resumed = await call('job.resume', { study, id: jobs[0].id });
  expect(await call('job.wait', resumed)).toMatchObject({
    state: 'finished',
    done: 5,
    result: { skipped: 1, inputTokens: 900 },
  });
});
