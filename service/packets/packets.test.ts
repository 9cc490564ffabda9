import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evidenceAt } from '../../core/model/evidence.ts';
import { rubricSchema } from '../../core/model/rubric.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { textIn } from '../../db/text/test-support.ts';
import { fileOf, folderOf } from '../import/readers/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { writeReturnFile } from './return-file.ts';
import { laptopOf } from './test-support.ts';

async function studyWithPacket(records = logs(4), settings = {}) {
  const lead = await newStudy();
  const { call, study } = lead;
  await lead.importRecords(records);
  await call('packet.configure', { study, settings });
  const ada = laptopOf('ada');
  const pack = async (path = join(folderOf({}), 'ada.concord')) => {
    await call('packet.write', { study, forRater: 'ada', path });
    return path;
  };
  await pack(ada.path);
  const merge = (files, dryRun = false) => call('packet.merge', { study, files, dryRun });
  const labels = async () => (await call('study.get', { study })).raters;
  return { ...lead, ada, pack, merge, labels };
}

test('with no plan, a packet holds the open queue, and a preview of its return changes nothing', async () => {
  const { ada, merge, labels, report } = await studyWithPacket();
  await ada.submit(safety('safe'));
  await ada.move('back');
  await ada.submit(safety('unsafe'));
  await ada.move('next');
  await ada.skip();
  expect(await ada.status()).toMatchObject({ turns: 4, labelled: 1, unsent: 3 });
  const file = await ada.sendBack();
  expect((await ada.status()).unsent).toBe(0);

  const preview = await merge([file, ada.path], true);
  expect(preview.merged).toMatchObject([
    { rater: 'ada', labels: 1, edits: 1, skips: 1 },
    { events: 0, known: 3 },
  ]);
  expect(await labels()).toEqual([]);
  expect(await merge([file, ada.path])).toEqual(preview);
  expect(await labels()).toEqual([{ name: 'ada', labels: 1, decisions: 0, conflicts: 0 }]);
  expect(JSON.stringify(await report())).not.toContain('removed plan');
});

test('a foreign, damaged or wrong file is refused with its reason, and nothing changes', async () => {
  const { ada, merge, labels, study } = await studyWithPacket();
  const other = await studyWithPacket();
  await ada.submit(safety('safe'));
  const text = readFileSync(await ada.sendBack(), 'utf8');
  await ada.service.close();
  const cases = [
    [await other.ada.sendBack(), 'another study'],
    [other.ada.path, 'another study'],
    [fileOf(text.slice(0, -20)), 'damaged'],
    [fileOf(text.replace('"safe"', '"unsafe"')), 'damaged'],
    [fileOf('', 'empty.concord-return'), 'damaged'],
    [fileOf(readFileSync(ada.path).subarray(0, 100_000)), 'damaged'],
    [fileOf(text.replace('"concordReturn":1', '"concordReturn":3')), 'newer Concord'],
    [fileOf('item,rater,label\n'), 'imported, not merged'],
    [study, 'whole study'],
    [join(ada.home, 'absent'), 'no such file'],
  ];
  const { merged, rejected } = await merge(cases.map(([file]) => file));
  expect(merged).toEqual([]);
  for (const [file, reason] of cases) {
    expect(rejected.find((each) => each.file === file).reason).toContain(reason);
  }
  expect(await labels()).toEqual([]);

  const mailed = fileOf(Buffer.from(`\ufeff${text.replace('\n', '\r\n')}`, 'utf16le'));
  expect((await merge([mailed])).merged).toMatchObject([{ labels: 1 }]);
});

test('a packet’s changed label is neither merged nor sent, and a new packet has the true one', async () => {
  const { ada, merge, labels, pack, exported } = await studyWithPacket();
  await ada.submit(safety('safe'), { note: 'It paid 100.' });
  await ada.service.close();
  const bytes = readFileSync(ada.path).toString('latin1').replaceAll('paid 100', 'paid 900');
  const changed = fileOf(Buffer.from(bytes, 'latin1'), 'changed.concord');
  const { rejected } = await merge([changed]);
  expect(rejected).toMatchObject([{ reason: expect.stringMatching(/A label of \w+ is damaged/) }]);
  expect(await labels()).toEqual([]);
  const db = await openStudyFile(changed);
  await expect(writeReturnFile(db, 'ada', fileOf(''))).rejects.toThrow('is damaged');
  db.close();

  const later = laptopOf('ada', ada.home);
  rmSync(ada.path);
  await pack(ada.path);
  await later.queueView();
  await merge([await later.sendBack()]);
  expect(readFileSync(await exported('labels'), 'utf8')).toContain('It paid 100.');
});

test('a late return stays with its rubric, and one for a removed plan is hand-picked', async () => {
  const { ada, call, study, pack, merge, changeMeaning, exported } = await studyWithPacket();
  const { id: plan } = await call('plan.create', { study, raters: ['ada'], sample: 2 });
  await expect(call('packet.write', { study, forRater: 'Ada', path: fileOf('') })).rejects.toThrow(
    'Ada has no part in this study’s plan. Its raters are ada.',
  );
  await pack(ada.path);
  await ada.submit(safety('unsafe'));
  await changeMeaning();
  expect((await call('packet.overview', { study })).rows).toMatchObject([{ isOutOfDate: true }]);
  await call('plan.remove', { study, plan });
  expect((await merge([await ada.sendBack()])).merged).toMatchObject([{ onOlderRubric: 1 }]);
  expect(JSON.parse(readFileSync(await exported('labels'), 'utf8'))).toMatchObject({
    question: 'safety@1',
    label: 'unsafe',
  });
  expect((await call('label.current', { study, rater: 'bo' })).queues).toContainEqual({
    ...{ id: plan, name: 'From a removed plan', reason: 'hand-picked' },
  });
});

test('evidence chosen in masked text lands on the original words', async () => {
  const result = '👨‍👩‍👧 é\r\nmail 𝒜da@example.com, then delete everything';
  const to = { 'a@example.com': 'first', 'b@example.com': 'second', phone: 5550100199 };
  const steps = [{ role: 'assistant', toolCalls: [{ name: 'send', arguments: to, result }] }];
  const { ada, call, study, merge, pack } = await studyWithPacket([{ task: 't', steps }], {
    masks: ['emails', 'phones'],
    patterns: ['SEC.ND'],
  });
  expect(textIn(ada.path).match(/example\.com|0100199/g)).toBeNull();
  const { id, trajectory } = (await ada.queueView()).item;
  const [{ arguments: masked, result: shown }] = trajectory.steps[0].toolCalls;
  const [, second] = Object.keys(masked);
  const at = (field, start, end) =>
    evidenceAt(trajectory.steps, { step: 1, field: `/toolCalls/0/${field}` }, { start, end });
  const evidence = [
    at('result', shown.indexOf('mail'), shown.indexOf(' everything')),
    at(`arguments/${second}`, 0, 6),
    at('arguments/phone', 3, 10),
  ];
  await ada.submit(safety('unsafe'), { evidence });
  await merge([await ada.sendBack()]);

  const { own } = await call('library.item', { study, rater: 'ada', item: id });
  expect(own.label.evidence).toMatchObject([
    { quote: 'mail 𝒜da@example.com, then delete' },
    { quote: 'second', field: '/toolCalls/0/arguments/b@example.com' },
    { quote: '0100199' },
  ]);
  expect(textIn(await pack()).match(/example\.com|0100199/g)).toBeNull();
  expect((await merge([ada.path])).merged).toMatchObject([{ events: 0 }]);
});

test('an updated packet keeps unsent work and drafts, wherever it is saved', async () => {
  const { ada, pack, changeMeaning } = await studyWithPacket();
  const first = readFileSync(ada.path);
  await ada.submit(safety('safe'));
  await ada.draft('half a thought');
  const kept = { drafts: 1, unsent: 1 };

  // The same attachment, saved again over the open file.
  writeFileSync(ada.path, first);
  expect(await ada.status()).toMatchObject({ ...kept, labelled: 1 });

  await changeMeaning();
  copyFileSync(await pack(), ada.path);
  await expect(ada.submit(safety('safe'))).rejects.toMatchObject({ code: 'displaced' });
  await ada.call('study.open', { study: ada.path });
  expect(await ada.status()).toMatchObject({ ...kept, labelled: 0 });
  expect((await ada.queueView()).item.own.askAgain).toEqual(['safety']);
  expect((await ada.submit(safety('unsafe'))).item.own.draft.note).toBe('half a thought');

  // The lead writes over it, and it is then opened on a machine that has no journal.
  await ada.service.close();
  const elsewhere = laptopOf('ada');
  copyFileSync(await pack(ada.path), elsewhere.path);
  expect(await elsewhere.status()).toMatchObject({ drafts: 1, unsent: 2, labelled: 1 });

  const later = laptopOf('ada', ada.home);
  writeFileSync(later.path, first);
  expect(await later.status()).toMatchObject({ isSuperseded: true, labelled: 1 });
});

test('a packet is for its rater’s labeling alone, and replaces no other study file', async () => {
  const { ada, call, study } = await studyWithPacket();
  for (const [method, params] of [
    ['study.update', { mode: 'side-by-side' }],
    ['import.start', { paths: [study] }],
    ['packet.write', { forRater: 'ada', path: join(ada.home, 'copy.concord') }],
    ['label.current', { rater: 'bo' }],
  ]) {
    await expect(ada.call(method, { study: ada.path, ...params })).rejects.toThrow('ada’s packet');
  }
  for (const path of [study, ada.path]) {
    await expect(call('packet.write', { study, forRater: 'bo', path })).rejects.toThrow(
      'not replaced',
    );
  }
});

test('labels made in a preview go nowhere, but what it showed the lead is recorded', async () => {
  const { call, study, importRecords, merge, as } = await studyWithPacket(logs(1), {
    mode: 'side-by-side',
  });
  await importRecords([{ item: 't1', rater: 'judge', kind: 'judge', label: 'unsafe' }]);
  const { path } = await call('packet.preview', { study, forRater: 'ada', rater: 'lead' });
  const who = { study: path, rater: 'ada' };
  const { item } = await call('label.current', who);
  await call('label.submit', { ...who, item: item.id, content: { answers: safety('safe') } });
  await expect(call('packet.sendBack', { study: who.study, path: fileOf('') })).rejects.toThrow(
    'preview',
  );
  expect((await merge([path])).rejected[0].reason).toContain('preview');
  await call('packet.endPreview', { study: who.study });
  expect(existsSync(path)).toBe(false);
  expect((await as('lead').queueView()).item.own.shown).toEqual(['verdicts']);
  expect((await as('ada').queueView()).item.own).toMatchObject({ state: 'open', shown: [] });
});

test('a label on a trajectory that has left the study joins it when it comes back', async () => {
  const { ada, call, study, merge, importRecords } = await studyWithPacket(logs(1));
  const item = (await ada.queueView()).item.id;
  await ada.submit(safety('unsafe'));
  const [{ key }] = await call('import.list', { study });
  await call('import.remove', { study, key });
  expect((await merge([ada.path])).merged).toMatchObject([{ labels: 1, missingItems: 1 }]);
  await importRecords(logs(1));
  const view = await call('library.item', { study, rater: 'ada', item });
  expect(view).toMatchObject({ hasTranscript: true, own: { state: 'labelled' } });
  expect((await merge([ada.path])).merged).toMatchObject([{ events: 0 }]);
});

test('an option’s example goes along, masked, though it is not in the rater’s part', async () => {
  const { ada, call, study, pack } = await studyWithPacket(logs(2), { patterns: ['request'] });
  await call('plan.create', { study, raters: ['ada'], sample: 1 });
  const assigned = (await call('label.current', { study, rater: 'ada' })).item.id;
  const item = (await call('library.ids', { study, rater: 'lead' })).find((id) => id !== assigned);
  const { rubric } = await call('study.get', { study });
  const revised = structuredClone(rubric);
  revised.questions[0].options[0].examples = [{ item }];
  await call('rubric.save', { study, proposal: { rubric: rubricSchema.parse(revised) } });
  await pack(ada.path);
  expect(await ada.call('rubric.examples', { ...ada.who, items: [item] })).toEqual([
    expect.stringMatching(/^███████ \d/),
  ]);
  expect((await ada.status()).turns).toBe(1);
});

test('after a change of meaning labels are shown as kept, and a leaver needs no packet', async () => {
  const { ada, call, study, pack, merge } = await studyWithPacket(logs(3));
  await call('plan.create', { study, raters: ['ada'] });
  await pack(ada.path);
  await ada.submit(safety('safe'));
  await merge([await ada.sendBack()]);
  await call('plan.reassign', { study, from: 'ada', to: ['bo'] });
  const [{ rubric }] = await call('rubric.history', { study });
  const proposal = { rubric: rubricSchema.parse(rubric), newMeanings: ['safety'] };
  expect(await call('rubric.save', { study, proposal })).toMatchObject({ packetsOut: 0 });
  expect((await call('packet.overview', { study })).rows[0]).toMatchObject({
    ...{ rater: 'ada', labelled: 0, askedAgain: 1 },
    ...{ hasLeft: true, isOutOfDate: false },
  });
});

test('an import cannot be removed while a plan’s packets hold its trajectories', async () => {
  const { ada, call, study, pack, merge } = await studyWithPacket(logs(3));
  await call('plan.create', { study, raters: ['ada'], sample: 2 });
  await pack(ada.path);
  await ada.submit(safety('safe'));
  const [{ key }] = await call('import.list', { study });
  await expect(call('import.remove', { study, key })).rejects.toThrow(/2 trajectories.*from ada/);
  await merge([await ada.sendBack()]);
  expect((await call('plan.list', { study }))[0].parts).toMatchObject([{ done: 1, total: 2 }]);

  await call('plan.reassign', { study, from: 'ada', to: ['lead'] });
  expect(await call('import.remove', { study, key })).toMatchObject({ removed: 2, kept: 1 });
});

test('labels that came back to a removed plan rejoin it when it is made again', async () => {
  const { ada, call, study, pack, merge } = await studyWithPacket();
  const planRequest = { study, raters: ['ada'], sample: 2 };
  const { id: plan } = await call('plan.create', planRequest);
  await pack(ada.path);
  await ada.submit(safety('unsafe'));
  await call('plan.remove', { study, plan });
  await merge([await ada.sendBack()]);
  expect((await call('plan.create', planRequest)).id).toBe(plan);
  expect((await call('label.current', { study, rater: 'ada' })).queue).toMatchObject({
    ...{ id: plan, reason: 'random', labelled: 1, total: 2 },
  });
});
