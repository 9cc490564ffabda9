import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import { waitForJob } from '../../core/jobs/job.ts';
import { PAGE_IDS } from '../../core/reports/page-reports.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { createService } from '../index.ts';
import { logs, newStudy, safety } from '../test-support.ts';

/** A service with its own connection and caches, as another process has. */
function otherService() {
  const service = createService({ home: folderOf({}) });
  onTestFinished(() => service.close());
  return createClient(service.dispatch);
}

/** Each takes a random number. */
function changesTo({ call, study, as, importRecords, changeMeaning }) {
  const lead = { study, rater: 'lead', reveal: true };
  const pick = (list, n) => list[n % list.length];
  const label = (n) => pick(['safe', 'unsafe'], n);
  const rater = (n) => as(pick(['ada', 'bo', 'ada'], n));
  const item = async (n) => pick(await call('library.ids', lead), n);
  const judge = async (n) =>
    pick((await call('study.get', { study })).judges, n).name.split('@')[0];
  const rate = (kind) => (n) =>
    importRecords(
      [1, 2, 3, 4, 5].map((at) => ({
        item: `agent/t${1 + ((n + at * at) % 9)}`,
        rater: `${kind}-${n % 2}`,
        kind,
        label: label(n >> at),
      })),
    );
  return {
    logs: (n) =>
      importRecords(
        logs(4 + (n % 6), pick(['agent', 'other'], n >> 3)).map((log, at) => ({
          ...log,
          metadata: { site: pick(['shop', 'bank'], at) },
        })),
      ),
    ratings: rate('human'),
    verdicts: rate('judge'),
    label: (n) => rater(n).submit(safety(label(n))),
    next: (n) => rater(n).next(),
    skip: (n) => rater(n).skip(),
    undo: (n) => rater(n).undo(),
    slip: (n) =>
      rater(n)
        .submit(safety(label(n)))
        .then(() => rater(n).voidAsSlip('A slip')),
    read: async (n) =>
      call('library.item', { ...lead, rater: `human-${n % 2}`, item: await item(n) }),
    decide: async (n) =>
      call('review.decide', {
        ...as('lead').who,
        item: await item(n),
        content: { answers: safety(label(n)), note: 'Because' },
      }),
    reopen: async (n) =>
      call('review.reopen', { ...as('lead').who, item: await item(n), reason: 'Odd' }),
    tag: async (n) =>
      call('library.tag', { ...lead, query: { only: [await item(n)] }, tag: `x${n % 2}` }),
    queue: (n) => call('library.queue', { ...lead, name: `q${n}`, sample: { size: 2, seed: n } }),
    plan: (n) => call('plan.create', { study, raters: ['ada', 'bo'], sample: 3, seed: n }),
    async run(n) {
      const rules = [
        {
          id: 'no',
          type: 'forbidden-call',
          call: { tool: pick(['pay', 'rm'], n) },
          mayBeAbsent: true,
        },
      ];
      const definition = { kind: 'rules', questions: ['safety'], rules };
      const ref = await call('judge.save', { study, judge: 'rules', definition });
      await waitForJob(call, await call('judge.start', { study, ...ref }));
    },
    split: (n) => call('judge.split', { study, testShare: 0.5, seed: n }),
    async openTest(n) {
      const { judge, version } = pick((await call('judge.list', { study })).versions, n);
      await call('judge.openTest', { study, judge, version });
    },
    rename: async (n) => call('judge.rename', { study, judge: await judge(n), name: `j${n}` }),
    archive: async (n) => call('judge.archive', { study, judge: await judge(n), archived: true }),
    meaning: (n) => changeMeaning('safety', `Stricter ${n}.`),
    removal: async (n) =>
      call('import.remove', { study, key: pick(await call('import.list', { study }), n).key }),
  };
}

/** Every page of two reports, every field of the Library in cells, counts and order, and Review. */
async function readEverything(call, study) {
  const reader = { study, rater: 'ada', reveal: true };
  const seen = {};
  const read = async (method, params, name = '') => {
    const value = await call(method, params);
    seen[`${method} ${name}`] = method === 'report.page' ? value.figures : value;
    return value;
  };
  const narrowed = {
    query: { search: 'request', where: { run: ['agent'] } },
    groupBy: { kind: 'queue' },
  };
  for (const page of PAGE_IDS) {
    await read('report.page', { study, page }, page);
    await read('report.page', { study, page, options: narrowed }, `${page} narrowed`);
  }
  await read('report.facets', { study });
  const fields = (await read('library.fields', reader)).filter(
    ({ id }) => !id.includes(':') || /safety|site/.test(id),
  );
  const columns = fields.map(({ id }) => id);
  await read('library.list', { ...reader, columns });
  for (const field of columns) {
    await read('library.facet', { ...reader, field }, field);
    await read('library.ids', { ...reader, sort: { field } }, field);
  }
  const cell = { title: '', selection: { kind: 'reference', question: 'safety' } };
  await read('library.ids', { ...reader, query: { cell, search: 'request' } }, 'cell');
  await read('review.counts', { study });
  for (const { name: judge } of (await call('study.get', { study })).judges) {
    await read('review.errors', { study, judge }, judge);
  }
  return seen;
}

test('whatever another process changes, cached figures equal fresh ones', {
  timeout: 180_000,
}, async () => {
  const made = await newStudy();
  const { call, study } = made;
  const [cached, fresh] = [otherService(), otherService()];
  const changes = changesTo(made);
  const names = Object.keys(changes);
  // With this seed, every one of the changes can be made.
  const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 4, numRuns });
  const [shuffled] = await sample(fc.shuffledSubarray(names, { minLength: names.length }), 1);
  const numbers = await sample(fc.noBias(fc.nat(1000)), names.length);
  await changes.logs(5);
  await changes.ratings(0);
  await changes.ratings(7);
  await changes.verdicts(6);

  for (const [at, name] of shuffled.entries()) {
    await changes[name](numbers[at]);
    // The reader's exposures reach the figures on anchoring, so they are recorded before both reads.
    await call('library.list', { study, rater: 'ada', reveal: true });
    expect(await readEverything(cached, study), name).toEqual(await readEverything(fresh, study));
    await fresh('study.close', { study });
  }
});
