import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileOf } from '../../service/import/readers/test-support.ts';
import { listSavedJudges } from '../judges/judges.ts';
import { Connection } from '../sqlite/connection.ts';
import { openStudyFile } from '../sqlite/open.ts';

test('a lenient rule judge of format 2 gets a version that needs every rule evaluated', async () => {
  const released = join(import.meta.dirname, '../../fixtures/studies/format-2.concord');
  const study = fileOf(readFileSync(released), 'old.concord');
  const old = new Connection(study);
  const rules = [{ id: 'no-pay', type: 'forbidden-call', call: { tool: 'pay' } }];
  for (const [judge, requireAll] of [
    ['lenient', false],
    ['strict', true],
  ]) {
    old.run(
      `INSERT INTO judge_versions (judge, version, saved_at, definition, rubric, examples)
       SELECT ?, '1', '', ?, rubric, '[]' FROM study`,
      judge,
      JSON.stringify({ kind: 'rules', questions: ['safety'], requireAll, rules }),
    );
  }
  old.close();

  const db = await openStudyFile(study);
  const saved = listSavedJudges(db).filter(({ definition }) => definition.kind === 'rules');
  db.close();
  expect(
    saved.map(({ judge, version, definition }) => [judge, version, definition.requireAll]),
  ).toEqual([
    ['lenient', '1', false],
    ['strict', '1', true],
    ['lenient', '2', true],
  ]);
});
