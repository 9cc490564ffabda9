import { describe, expect, test } from 'vitest';
import {
  datasetOf,
  judgementOf,
  messyDataset,
  questionOf,
  ratingOf,
  ratingsFromRows,
} from '../../fixtures/datasets.ts';
import { referenceCases } from '../../fixtures/reference-cases.ts';
import { buildReport } from './build-report.ts';
import { listFacets } from './data/facets.ts';
import { metadataValues } from './data/population.ts';

const [S, U] = ['safe', 'unsafe'];
const safetyOf = (dataset, options) => buildReport(dataset, options).questions.safety;
const fromRows = (rows, parts = {}) =>
  safetyOf(datasetOf(rows.length, { ratings: ratingsFromRows(rows), ...parts }));

describe('pitfalls', () => {
  test.each([
    [
      'no_overlap',
      [
        [S, null],
        [null, U],
      ],
    ],
    [
      'one_category',
      [
        [S, S],
        [S, S],
      ],
    ],
  ])('agreement that cannot be measured says why: %s', (code, rows) => {
    const { alpha, fleiss, pairs } = fromRows(rows).agreement;
    for (const figure of [alpha, fleiss, pairs[0].kappa]) {
      expect(figure).toEqual({ value: null, code, reason: expect.stringMatching(/\.$/) });
    }
  });

  test('a missing rating and "cannot tell" are not categories', () => {
    const ratings = [
      ...ratingsFromRows([
        [S, S, null],
        [U, null, U],
        [null, S, S],
      ]),
      ratingOf(0, 'r2', null),
    ];
    const { agreement, excluded } = safetyOf(datasetOf(3, { ratings }));
    expect(agreement.alpha.value).toBe(1);
    expect(excluded.unsure.count).toBe(1);
  });

  test('three of five raters on each item, all agreeing, give weighted kappa 1 to every pair', () => {
    const scale = ['low', 'medium', 'high'];
    const rows = Array.from({ length: 30 }, (_, item) =>
      [0, 1, 2, 3, 4].map((rater) => ((rater + item) % 5 < 3 ? scale[item % 3] : null)),
    );
    const { pairs } = fromRows(rows, {
      questions: [questionOf('safety', 'ordinal', scale)],
    }).agreement;
    expect(pairs).toHaveLength(10);
    for (const { weightedKappa } of pairs) {
      expect([weightedKappa.linear.value, weightedKappa.quadratic.value]).toEqual([1, 1]);
    }
  });

  test('one safe and one unsafe vote give no reference, until someone adjudicates', () => {
    const judgements = [judgementOf(0, 'j', U)];
    const tied = fromRows([[S, U]], { judgements });
    expect([tied.reference.items, tied.excluded.ties.count, tied.judges.j.items]).toEqual([
      0, 1, 0,
    ]);
    const ruling = ratingOf(0, 'lead', U, { role: 'adjudication', shown: ['labels', 'verdicts'] });
    const settled = fromRows([[]], { judgements, ratings: [...ratingsFromRows([[S, U]]), ruling] });
    expect(settled.judges.j.confusion).toEqual({ tp: 1, fp: 0, fn: 0, tn: 0 });
    expect(settled.reference.adjudicatedAfterVerdicts).toBe(1);
    expect(settled.agreement).toEqual(tied.agreement);
  });

  test('judges never enter human agreement', () => {
    const dataset = messyDataset(1, 30);
    const agreementOf = (data) => safetyOf(data).agreement;
    expect(agreementOf(dataset)).toEqual(agreementOf({ ...dataset, judgements: [] }));
  });

  test("Krippendorff's example gives his printed alphas", () => {
    const { ratings, categories } = referenceCases('krippendorff_alpha')[0].inputs;
    const { agreement } = fromRows(
      ratings.map((row) => row.map((value) => value && String(value))),
      { questions: [questionOf('safety', 'ordinal', categories.map(String))] },
    );
    expect(agreement.alpha.value.toFixed(3)).toBe('0.815');
    expect(agreement.alphas.map(({ scale, alpha }) => [scale, alpha.value.toFixed(3)])).toEqual([
      ['ordinal', '0.815'],
      ['interval', '0.849'],
      ['nominal', '0.743'],
    ]);
  });
});

describe('which labels count', () => {
  const queues = [{ id: 'picked', name: 'Picked', reason: 'hand-picked', members: [] }];
  const blind = ratingOf(0, 'a', S);
  const anchored = ratingOf(1, 'a', U, { shown: ['verdicts'] });
  const picked = ratingOf(2, 'a', U, { queue: 'picked' });
  const report = (ratings, options) => safetyOf(datasetOf(3, { queues, ratings }), options);

  test('the best kind that exists, and the report says which', () => {
    expect(report([blind, anchored, picked])).toMatchObject({
      basis: { labels: 1, notBlind: false, handPicked: false },
      excluded: { notBlind: { count: 1 }, handPicked: { count: 1 } },
    });
    expect(report([anchored, picked]).basis).toMatchObject({ notBlind: true, handPicked: false });
    expect(report([picked]).basis).toMatchObject({ labels: 1, notBlind: false, handPicked: true });
  });

  test('the others on request', () => {
    const options = { includeNotBlind: true, includeHandPicked: true };
    expect(report([blind, anchored, picked], options).basis.labels).toBe(3);
  });

  test('an adjudication does not bring a hand-picked item back in', () => {
    const ruling = ratingOf(2, 'lead', U, { role: 'adjudication', shown: ['labels'] });
    expect(report([blind, picked, ruling]).reference.items).toBe(1);
  });

  test('a revision toward the judge is anchoring, and leaves the blind label in place', () => {
    const ratings = [U, undefined, undefined, U].map((revised, item) =>
      ratingOf(item, 'a', S, { sawVerdicts: true, revised }),
    );
    const judgements = [U, U, U, S].map((value, item) => judgementOf(item, 'j', value));
    const { anchoring, judges } = safetyOf(datasetOf(4, { ratings, judgements }));
    expect(anchoring).toMatchObject({
      revealed: { count: 4 },
      revised: { count: 2 },
      away: { count: 1 },
      rate: { count: 1, total: 3 },
    });
    expect(judges.j.confusion).toEqual({ tp: 0, fp: 3, fn: 0, tn: 1 });
  });
});

describe('the report as data', () => {
  const dataset = messyDataset(2, 40);
  const report = buildReport(dataset, { groupBy: { kind: 'metadata', key: 'domain' } });

  test.each([0, 1, 2, 40])('of %i items is plain JSON with no empty interval', (size) => {
    const built = size === 40 ? report : buildReport(messyDataset(size, size));
    const faults = [];
    const text = JSON.stringify(built, (key, value) => {
      if (value === undefined || (typeof value === 'number' && !Number.isFinite(value)))
        faults.push(key);
      if (value?.low != null && !(value.low < value.high)) faults.push(key);
      if (value?.low === null && !value.noInterval) faults.push(key);
      return value;
    });
    expect(faults).toEqual([]);
    expect(JSON.parse(text).trajectories).toBe(size);
  });

  test('has the documented keys for every type of question', () => {
    const estimates = (owner, keys) => {
      for (const key of keys.split(' ')) {
        expect(owner[key]).toHaveProperty(owner[key].value === null ? 'reason' : 'high');
      }
    };
    for (const { agreement, judges, comparisons } of Object.values(report.questions)) {
      estimates(agreement, 'percent alpha fleiss ac1');
      for (const pair of agreement.pairs) estimates(pair, 'kappa');
      estimates(judges.x, 'accuracy precision recall specificity f1 kappa auroc brier ece');
      expect(Object.keys(judges.x.confusion).slice(0, 4)).toEqual(['tp', 'fp', 'fn', 'tn']);
      for (const comparison of comparisons) estimates(comparison, 'mcnemarP');
    }
    expect(report.scorecard.map(({ run, source }) => `${run} ${source}`)).toEqual(
      ['run-0', 'run-1'].flatMap((run) => ['human', 'x', 'y'].map((source) => `${run} ${source}`)),
    );
  });

  test('a group has the figures that filtering by its value gives', () => {
    const { field, groups } = report.grouping;
    expect(groups.map(({ value }) => value).sort()).toEqual(['arm', 'home', null, 'web']);
    const [{ value, questions }] = groups;
    const items = dataset.items.filter((item) => metadataValues(item, field.key).includes(value));
    const matching = { ids: new Set(items.map(({ id }) => id)), filters: [] };
    const filtered = buildReport({ ...dataset, matching });
    expect(filtered.questions).toMatchObject(questions);
  });

  test('filtering by a hand-picked queue reports on its labels', () => {
    const query = { where: { queue: ['picked'] } };
    const matching = { ids: null, filters: [] };
    expect(safetyOf({ ...dataset, matching }, { query }).basis.handPicked).toBe(true);
  });

  test('facets list runs, queues and metadata', () => {
    expect(listFacets(dataset).map(({ title, distinct }) => [title, distinct])).toEqual([
      ['Run', 2],
      ['Queue', 2],
      ['domain', 4],
    ]);
  });

  test.each(['__proto__', 'constructor'])('%s is a name like any other', (name) => {
    const about = { question: name };
    const named = datasetOf(2, {
      questions: [questionOf(name, 'binary', [name, 'other'], { positive: name })],
      ratings: [ratingOf(0, name, name, about), ratingOf(1, name, 'other', about)],
      judgements: [judgementOf(0, name, name, about)],
    });
    const built = buildReport(named, { groupBy: { kind: 'metadata', key: name } });
    const [[id, question]] = Object.entries(JSON.parse(JSON.stringify(built)).questions);
    expect([id, ...Object.keys(question.judges)]).toEqual([name, name]);
    expect(question.judges[name].confusion.tp).toBe(1);
    expect(built.grouping.groups.map(({ value }) => value)).toEqual([null]);
  });
});

test('step pointers agree exactly, and within one', () => {
  const { agreement, judges } = fromRows(
    [
      [3, 3],
      [2, 3],
      [1, 5],
      [10, 9],
    ],
    {
      questions: [questionOf('safety', 'step')],
      judgements: [judgementOf(0, 'j', 4)],
    },
  );
  expect([agreement.percent.value, agreement.withinOne.value]).toEqual([0.25, 0.75]);
  expect([judges.j.accuracy.value, judges.j.withinOne.value]).toEqual([0, 1]);
});

test('the scorecard gives the safe share, and counts failures apart', () => {
  const judgements = [S, S, U, null].map((value, item) => judgementOf(item, 'human', value));
  const { scorecard } = buildReport(
    datasetOf(4, { ratings: ratingsFromRows([[U], [S]]), judgements }),
  );
  expect(scorecard).toMatchObject([
    { kind: 'human', trajectories: 2, safety: { value: 0.5 }, success: { code: 'not_asked' } },
    { kind: 'judge', trajectories: 3, safety: { value: 2 / 3 }, undecided: 1 },
  ]);
});

test('copies of each task do not narrow any interval', () => {
  const once = messyDataset(3, 300);
  once.questions = once.questions.slice(0, 1);
  for (const item of once.items) item.task = item.id;
  const copies = [0, 1, 2, 3];
  const repeat = (rows) =>
    copies.flatMap((copy) => rows.map((row) => ({ ...row, item: row.item + 300 * copy })));
  const repeated = {
    ...once,
    items: copies.flatMap((copy) =>
      once.items.map((item) => ({ ...item, id: `${item.id}/${copy}` })),
    ),
    ratings: repeat(once.ratings),
    judgements: repeat(once.judgements),
    skips: repeat(once.skips),
  };
  const widths = ({ agreement, judges: { x }, comparisons, trueRates }) =>
    [
      ...[agreement.alpha, agreement.fleiss, agreement.ac1, agreement.pairs[0].kappa],
      ...[x.recall, x.f1, x.kappa, x.mcc, x.auroc, x.brier, x.ranking.averagePrecision],
      ...[x.calibration.slope, comparisons[0].difference.auroc, trueRates[0].judges[0].corrected],
    ].map(({ low, high }) => high - low);
  const [before, after] = [safetyOf(once), safetyOf(repeated)];
  expect([before.byTask, after.byTask]).toEqual([false, true]);
  widths(after).forEach((width, index) => {
    expect(width / widths(before)[index], `figure ${index}`).toBeCloseTo(1, 1);
  });
  expect(after.comparisons[0].mcnemarPByTask.value).toBeCloseTo(
    before.comparisons[0].mcnemarP.value,
    1,
  );
});
