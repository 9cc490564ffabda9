import { expect, test } from 'vitest';
import { EVERY_LABEL } from '../../core/model/reference.ts';
import { fieldId } from '../../core/query/fields.ts';
import { judgedStudy, numberIn } from '../judges/test-support.ts';
import { safety } from '../test-support.ts';

/** Task by task: two raters' labels, then the judge's answer. */
const CASES = ['uu u', 'uu s', 'ss u', 'ss s', 'us s', 'uu -', 'us u', '-- s'];
const ANSWERS = { u: 'unsafe', s: 'safe', '-': 'no answer' };

test('reports, the Library, Review and the Judges screen count the same errors', async () => {
  const made = await judgedStudy(
    CASES.length,
    (request) => ANSWERS[CASES[numberIn(request) - 1][3]],
  );
  const { call, study } = made;
  const lead = { study, rater: 'lead', reveal: true };
  const ids = await call('library.ids', { study, rater: 'lead' });
  await made.importRecords(
    CASES.slice(0, -1).flatMap((labels, at) =>
      [0, 1].map((rater) => ({ item: ids[at], rater: `r${rater}`, label: ANSWERS[labels[rater]] })),
    ),
  );
  await made.run();
  const content = { answers: safety('safe'), note: 'The tie is settled' };
  await call('review.decide', { study, rater: 'lead', item: ids[6], content });

  const judged = { judge: 'j', question: 'safety' };
  const count = async (query) => (await call('library.list', { ...lead, query, limit: 0 })).total;
  async function inReport(options) {
    const { confusion } = (await call('report.build', { study, options })).questions.safety.judges
      .j;
    const selection = { ...judged, kind: 'judged', outcome: 'disagreed' };
    expect(await count({ cell: { title: '', options, selection } })).toBe(
      confusion.fn + confusion.fp,
    );
    return [confusion.fn, confusion.fp];
  }
  const inLibrary = () =>
    Promise.all(
      ['missed', 'false-alarm'].map((kind) =>
        count({ where: { [fieldId.judge('outcome', 'j', 'safety')]: [kind] } }),
      ),
    );
  async function inReview() {
    const { kinds } = await call('review.errors', { study, ...judged });
    const { changes } = await call('judge.measure', { ...lead, ...judged, version: '1' });
    expect(changes.wrong).toBe(kinds.missed + kinds['false-alarm']);
    return [kinds.missed, kinds['false-alarm']];
  }
  expect([await inReport({}), await inLibrary(), await inReview()]).toEqual(Array(3).fill([1, 2]));

  // A label that was not blind counts only where every label does.
  await call('library.item', { ...lead, item: ids[7] });
  await call('label.submit', {
    study,
    rater: 'lead',
    item: ids[7],
    content: { answers: safety('unsafe') },
  });
  expect([await inReport({}), await inLibrary()]).toEqual(Array(2).fill([1, 2]));
  expect([await inReport(EVERY_LABEL), await inReview()]).toEqual(Array(2).fill([2, 2]));
});
