import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { fieldId } from '../../core/query/fields.ts';
import { openReader } from '../../db/sqlite/open.ts';
import { idsInCell, logs, newStudy, safety } from '../test-support.ts';

const RECOUNTS = {
  verdict_counts: 'SELECT judge, version, count(*) FROM verdicts GROUP BY 1, 2',
  label_state_counts: 'SELECT rater, role, state, count(*) FROM label_states GROUP BY 1, 2, 3',
  queue_counts: `SELECT queue, '', 'listed', count(*) FROM queue_items GROUP BY 1 UNION ALL
    SELECT queue, rater, state, count(*) FROM label_states JOIN queue_items USING (item)
    WHERE role = 'rating' AND NOT outdated GROUP BY 1, 2, 3`,
};

test('running counts and the Library’s memory follow any run of changes', async () => {
  const { call, study, as, importRecords } = await newStudy();
  const db = openReader(study);
  onTestFinished(() => db.close());
  const lead = { study, rater: 'lead', reveal: true };
  const label = (n) => (n % 2 ? 'safe' : 'unsafe');
  const rater = (n) => as(n % 3 ? 'ada' : 'bo');
  const rate = (kind) => (n) =>
    importRecords([
      { item: `t${1 + (n % 9)}`, rater: `${kind}-${n % 2}`, kind, label: label(n >> 1) },
    ]);
  const changes = [
    (n) => importRecords(logs(4 + (n % 6))),
    rate('human'),
    rate('judge'),
    (n) => rater(n).submit(safety(label(n))),
    (n) => rater(n).next(),
    (n) => rater(n).skip(),
    (n) => rater(n).undo(),
    (n) => call('library.queue', { ...lead, name: `q${n}`, sample: { size: 2, seed: n } }),
    async (n) => {
      const imports = await call('import.list', { study });
      await call('import.remove', { study, key: imports[n % imports.length]?.key ?? 0 });
    },
  ];
  const listed = async (field, value) =>
    (await call('library.ids', { ...lead, query: { where: { [field]: [value] } } })).sort();
  const selected = async (selection) =>
    (await idsInCell(call, study, { question: 'safety', ...selection })).sort();

  await changes[0](5);
  let compared = 0;
  const draws = fc.noBias(fc.tuple(fc.constantFrom(...changes), fc.nat(1000)));
  for (const [change, n] of await fc.sample(draws, { seed: 3, numRuns: 45 })) {
    // Some cannot be made, such as an undo with nothing to undo.
    await change(n).catch(() => {});
    for (const [table, recount] of Object.entries(RECOUNTS)) {
      expect(db.tuples(`SELECT * FROM ${table}`).sort()).toEqual(db.tuples(recount).sort());
    }
    const unsafe = await listed(fieldId.answer('reference', 'safety'), 'unsafe');
    expect(unsafe).toEqual(await selected({ kind: 'reference', option: 'unsafe' }));
    const missed = [];
    for (const { name: judge } of (await call('study.get', { study })).judges) {
      missed.push(...(await selected({ kind: 'confusion', judge, cells: ['fn'] })));
    }
    expect(await listed(fieldId.answer('finding', 'safety'), 'missed')).toEqual(
      [...new Set(missed)].sort(),
    );
    compared += Math.min(unsafe.length, missed.length);
  }
  expect(compared).toBeGreaterThan(0);
});
