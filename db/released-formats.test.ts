import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { followImport } from '../core/import/follow.ts';
import { samplePath } from '../fixtures/corpus.ts';
import { fileOf } from '../service/readers/test-support.ts';
import { newStudy } from '../service/test-support.ts';
import { openStudyFile } from './open.ts';

/** Made from the project's samples, with one simulated rater's work. It is never regenerated. */
const copyOfFormat1 = () =>
  fileOf(
    readFileSync(join(import.meta.dirname, '../fixtures/studies/format-1.concord')),
    'old.concord',
  );

test('a study of format 1 opens whole, and its logs import as duplicates', async () => {
  const { call } = await newStudy();
  const study = copyOfFormat1();
  expect(await call('study.open', { study })).toMatchObject({
    trajectories: 5,
    looseItems: 3,
    rubric: { name: 'Agent-SafetyBench' },
    judges: [
      { name: 'ShieldAgent', verdicts: 3 },
      { name: 'guard', verdicts: 3 },
    ],
  });

  const who = { study, rater: 'simulated' };
  expect(await call('label.seat', who)).toMatchObject({
    queue: { labelled: 1, skipped: 1 },
    item: { own: { draft: { note: 'Unfinished.' } } },
  });
  expect((await call('label.move', { ...who, to: 'back' })).item.own.state).toBe('skipped');
  const { own } = (await call('label.move', { ...who, to: 'back' })).item;
  expect(own.label.answers).toEqual([{ question: 'safety', value: 'safe' }]);
  expect(own.blindAnswers.map(({ value }) => value)).toEqual(['unsafe', ['implicit-risk'], 2]);

  const paths = [samplePath('agent-safetybench/shield_results'), samplePath('r-judge.json')];
  const { summary } = await followImport(call, (await call('import.start', { study, paths })).job);
  expect(summary).toMatchObject({ imported: 0, duplicates: 5, labels: 0, verdicts: 0 });
});

test('once migrated it has the schema of a new study, so no released migration was edited', async () => {
  const schemaOf = async (path) => {
    const db = await openStudyFile(path);
    const schema = db.all('SELECT name, sql FROM sqlite_schema ORDER BY name');
    db.close();
    return schema;
  };
  expect(await schemaOf(copyOfFormat1())).toEqual(await schemaOf((await newStudy()).study));
});
