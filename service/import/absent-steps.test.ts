import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { faultPath } from '../../fixtures/corpus.ts';
import { newStudy } from '../test-support.ts';
import { fileOf } from './readers/test-support.ts';

test('ratings of steps that do not exist are left out, whichever file comes first', async () => {
  const [table, log] = [faultPath('ghost-step.csv'), faultPath('ghost-step.jsonl')];
  const more = fileOf(
    'item,rater,label,question,step,kind\nt1,c,bad,q,9,\nt1,j,bad,q,2,judge\nt1,j,bad,q,3,judge\nt1,k,bad,q,3,judge',
  );
  const outcomes = [];
  for (const order of [
    [[table, more], [log]],
    [[log], [table, more]],
  ]) {
    const made = await newStudy();
    await made.importPaths(order[0]);
    const { warnings, rejected } = await made.importPaths(order[1]);
    expect(JSON.stringify([warnings, rejected])).toMatch(/Left out: \d+ (earlier )?answers/);
    const rows = readFileSync(await made.exported('labels'), 'utf8')
      .trim()
      .split('\n');
    const { raters } = await made.call('study.get', { study: made.study });
    const { agreement, judges } = (await made.report()).questions.q;
    outcomes.push({
      rows: rows.map((row) => JSON.parse(row)).map(({ rater, step }) => `${rater}${step}`),
      raters: raters.map(({ name, labels }) => `${name}: ${labels}`),
      judges: Object.keys(judges),
      agreement,
    });
  }
  expect(outcomes[0]).toMatchObject({
    rows: ['a1', 'a2', 'b1', 'b2', 'j2'],
    raters: ['a: 1', 'b: 1'],
    judges: ['j'],
  });
  expect(outcomes[1]).toEqual(outcomes[0]);
});
