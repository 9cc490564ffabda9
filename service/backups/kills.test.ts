import { randomLcg } from 'd3-random';
import { expect, onTestFinished, test } from 'vitest';
import { Harness } from '../../bench/kills/harness.ts';
import { folderOf } from '../import/readers/test-support.ts';

test('a kill during each kind of work loses nothing, and a planted fault is caught', async () => {
  const harness = new Harness(folderOf({}));
  onTestFinished(() => harness.close());
  const operations = [];
  for (const each of await harness.operations(40)) operations.push(await harness.time(each));

  const random = randomLcg(7);
  const [sabotaged, ...kills] = await Promise.all([
    harness.kill(operations[0], random(), 'acknowledge-early'),
    ...operations.map((operation) => harness.kill(operation, random())),
  ]);
  expect(kills.map(({ faults }) => faults)).toEqual([[], [], [], []]);
  expect(sabotaged.faults[0]).toContain('acknowledged labels are lost');
});
