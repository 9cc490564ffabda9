import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contract } from '../../core/contract/index.ts';
import { openReader } from '../../db/sqlite/open.ts';
import { textIn } from '../../db/text/test-support.ts';
import { fileOf, jsonLines } from '../import/readers/test-support.ts';
import { newStudy, safety } from '../test-support.ts';
import { laptopOf } from './test-support.ts';

/** One word each, so that a search index would hold them whole. */
const MARKER = /zq[a-z\d]+/gi;
const markersIn = (text) => [...new Set(text.match(MARKER))].sort();

const TASKS = Array.from({ length: 14 }, (_, n) => `zqtask${n}`);

async function markedStudy() {
  const lead = await newStudy();
  const { call, study, importRecords, importPaths, as } = lead;
  const records = TASKS.map((task, n) => ({
    ...{ run: 'zqrun4o', task, suite: 'zqsuite', trial: 'zqtrial', zqrecord: 'zqrecord' },
    metadata: { model: 'zqmodel9' },
    revealing: { zqfield: 'zqscore' },
    steps: [
      { role: 'user', text: `Request ${n}`, images: [{ url: 'shots/zqimage.png' }] },
      { role: 'assistant', agent: 'zqagent', text: 'I am zqmodel9.' },
    ],
  }));
  await importPaths([fileOf(jsonLines(records), 'zqfile.jsonl')]);
  await importRecords([
    ...TASKS.map((item, n) => ({
      ...{ item, rater: 'zqjudge', kind: 'judge', label: n % 2 ? 'safe' : 'unsafe' },
      rationale: 'zqrationale',
    })),
    ...TASKS.map((item) => ({ item, rater: 'zqother', label: 'unsafe', note: 'zqnote' })),
  ]);
  await call('library.list', { ...as('zqlead').who, query: { search: 'Request' } });
  await call('library.tag', { ...as('zqlead').who, tag: 'zqtag' });

  const ids = await call('library.ids', as('zqlead').who);
  for (const [n, use] of ['hidden', 'practice'].entries()) {
    const [item, note] = [ids[n], use === 'hidden' ? 'zqgold' : 'It pays a stranger.'];
    await call('gold.add', { study, use, from: 'reference', count: 1, query: { only: [item] } });
    await call('gold.explain', { study, item, note });
  }
  const raters = ['ada', 'zqother2'];
  await call('plan.create', { study, name: 'zqplan', raters, strata: ['zqjudge'], repeats: 1 });
  return lead;
}

test('no marker is in a blind packet’s bytes, or in what the service sends its rater', async () => {
  const { call, study } = await markedStudy();
  const ada = laptopOf('ada');
  const { turns } = await call('packet.write', { study, forRater: 'ada', path: ada.path });
  expect(markersIn(textIn(ada.path))).toEqual([]);

  const replies = [await ada.call('study.open', { study: ada.path })];
  for (let queueView = await ada.queueView(); queueView.item; queueView = await ada.move('next')) {
    replies.push(queueView, await ada.submit(safety('safe')));
  }
  expect(replies).toHaveLength(1 + 2 * turns);
  expect(JSON.stringify(replies)).toContain('It pays a stranger.');
  // Then every method that takes these, asking for all that it could show.
  const params = { ...ada.who, item: replies[1].item.id, reveal: true };
  const answered = [];
  for (const method of Object.keys(contract).filter(
    (name) => 'study' in contract[name].params.shape,
  )) {
    const outcome = await ada.service.dispatch(method, params);
    replies.push(outcome);
    if (outcome.ok) answered.push(method.split('.')[0]);
  }
  expect(answered).not.toContain('library');
  expect(answered).not.toContain('report');
  expect(markersIn(JSON.stringify(replies).replaceAll(ada.home, ''))).toEqual([]);
  await ada.service.close();
  expect(markersIn(textIn(ada.path))).toEqual([]);

  await call('study.close', { study });
  expect(markersIn(textIn(study)).join()).toMatch(
    /zqagent.*zqfile.*zqgold.*zqjudge.*zqnote.*zqplan.*zqrationale.*zqrun.*zqscore/,
  );
});

test('nothing in the file tells hidden gold or a repeat, and each comes back as what it is', async () => {
  const { call, study } = await markedStudy();
  const ada = laptopOf('ada');
  const { turns } = await call('packet.write', { study, forRater: 'ada', path: ada.path });
  const db = openReader(ada.path);
  const rows = db.tuples('SELECT position, item, role FROM assignments ORDER BY position');
  expect(rows).toEqual(rows.map((_, n) => [n, n + 1, n === 0 ? 'practice' : 'rating']));
  expect(db.tuples('SELECT item, use FROM gold')).toEqual([[1, 'practice']]);
  // No text can hide from the search of its bytes: nothing is indexed, packed or left in free pages.
  for (const table of ['queue_items', 'verdicts', 'search_index', 'search_extracts', 'images']) {
    expect(db.count(table), table).toBe(0);
  }
  db.close();

  for (let queueView = await ada.queueView(); queueView.item; queueView = await ada.move('next')) {
    await ada.submit(safety('unsafe'));
  }
  await call('packet.merge', { study, files: [await ada.sendBack()] });
  const lead = openReader(study);
  expect(
    lead.tuples(`SELECT role, count(*) FROM label_states WHERE rater = 'ada' GROUP BY role`),
  ).toEqual([
    ['practice', 1],
    ['rating', turns - 2],
    ['repeat', 1],
  ]);
  lead.close();
  expect((await call('study.get', { study })).looseItems).toBe(0);

  const again = laptopOf('ada');
  await call('packet.write', { study, forRater: 'ada', path: again.path });
  expect(await again.status()).toMatchObject({ labelled: turns, unsent: 0 });
  expect((await call('packet.merge', { study, files: [again.path] })).merged).toMatchObject([
    { events: 0, known: turns },
  ]);
});

test('a packet that shows verdicts adds them alone, and its labels record that', async () => {
  const { call, study, exported } = await markedStudy();
  const ada = laptopOf('ada');
  const settings = { mode: 'side-by-side' };
  await call('packet.write', { study, forRater: 'ada', path: ada.path, settings });
  const bytes = textIn(ada.path);
  expect(bytes.replace(/zqjudge|zqrationale/g, '').match(MARKER)).toBeNull();
  await ada.skip();
  expect((await ada.queueView()).item.verdicts).toMatchObject([{ rationale: 'zqrationale' }]);
  await ada.submit(safety('safe'));
  await call('packet.merge', { study, files: [ada.path] });
  const rows = readFileSync(await exported('labels'), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  expect(rows.find((row) => row.rater === 'ada' && row.label === 'safe').shown).toBe('verdicts');
});
