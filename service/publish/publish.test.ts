import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { textIn } from '../../db/text/test-support.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const newBundle = () => join(folderOf({}), 'bundle.concord');

/** Every number in a report, in rising order, since pseudonyms put raters in another order. */
function figuresOf(report) {
  const numbers = [];
  JSON.stringify(report, (_, value) => {
    if (typeof value === 'number') numbers.push(Number(value.toFixed(9)));
    return value;
  });
  return numbers.sort((a, b) => a - b);
}

test('a bundle gives its study’s figures in another service, without the transcripts', async () => {
  const { call } = await newStudy();
  const { path: study } = await call('study.openExample', {});
  const path = newBundle();
  const { raters } = await call('publish.write', { study, path });
  expect(readdirSync(dirname(path))).toEqual(['bundle.concord']);

  const elsewhere = await newStudy();
  const here = await call('report.build', { study });
  const there = await elsewhere.call('report.build', { study: path });
  expect(figuresOf(there)).toEqual(figuresOf(here));
  expect(there.scorecard).toEqual(here.scorecard);
  const kappaOf = ({ questions }, names) =>
    questions.safety.agreement.pairs.find((pair) =>
      names.every((name) => pair.raters.includes(name)),
    ).kappa.value;
  const [a, b] = raters;
  expect(kappaOf(there, [a.pseudonym, b.pseudonym])).toBeCloseTo(
    kappaOf(here, [a.name, b.name]),
    12,
  );
});

async function markedStudy() {
  const made = await newStudy();
  await made.importRecords(logs(3));
  const rater = made.as('NAME-MARK');
  const { trajectory } = (await rater.queueView()).item;
  const evidence = [{ step: 1, field: '/text', start: 0, end: 9, quote: trajectory.steps[0].text }];
  await rater.submit(safety('safe'), { note: 'NOTE-MARK from name-mark', evidence });
  await made.call('library.tag', { ...rater.who, tag: 'TAG-MARK' });
  const item = await rater.current();
  await made.call('label.saveDraft', {
    ...rater.who,
    item,
    content: { answers: [], note: 'DRAFT-MARK' },
  });
  return made;
}

test.each([
  [{}, []],
  [{ transcripts: true }, ['Request 1']],
  [{ notes: true }, ['NOTE-MARK']],
])('with %j, a bundle’s bytes hold only what was asked for', async (options, expected) => {
  const { call, study } = await markedStudy();
  const path = newBundle();
  const { mentions } = await call('publish.write', { study, path, ...options });
  const text = textIn(path);
  const marks = ['NAME-MARK', 'NOTE-MARK', 'TAG-MARK', 'DRAFT-MARK', 'Request 1', 'in.jsonl'];
  expect(marks.filter((mark) => text.includes(mark))).toEqual(expected);
  expect(mentions).toEqual(
    options.notes
      ? [
          {
            rater: 'NAME-MARK',
            place: 'a note or an answer',
            excerpt: expect.stringContaining('NOTE-MARK'),
          },
        ]
      : [],
  );
  expect(await call('study.open', { study: path })).toMatchObject({
    trajectories: 3,
    raters: [{ name: 'Rater 1', labels: 1 }],
  });
});

test('publishing never writes over a study', async () => {
  const { call, study } = await markedStudy();
  await expect(call('publish.write', { study, path: study })).rejects.toThrow('is a study');
});
