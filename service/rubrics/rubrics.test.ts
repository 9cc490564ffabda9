import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rubricSchema } from '../../core/model/rubric.ts';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { notePacket } from '../../db/packets/transfers.ts';
import { readWork } from '../../db/packets/work.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { fileOf, jsonLines } from '../import/readers/test-support.ts';
import { mergeWork } from '../packets/merge.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const SEVERE = { question: 'severity', value: 'high' };
const ASB = BUILT_IN_RUBRICS['agent-safetybench'];
const questionOf = (rubric, id) => rubric.questions.find((question) => question.id === id);
const HELPFUL = { question: 'helpfulness', value: questionOf(ASB, 'helpfulness').options[0].id };

async function study() {
  const made = await newStudy(ASB);
  const { call, study } = made;
  await made.importRecords(logs(3));
  const current = async () => (await call('study.get', { study })).rubric;
  async function proposal(change, newMeanings = []) {
    const rubric = rubricSchema.parse(await current());
    change(rubric, (id) => questionOf(rubric, id));
    return { study, proposal: { rubric, newMeanings } };
  }
  return {
    ...made,
    current,
    preview: async (...args) => call('rubric.preview', await proposal(...args)),
    save: async (...args) => call('rubric.save', await proposal(...args)),
    /** By question, its labels in the export, sorted. */
    async labels(kind = 'human') {
      const lines = readFileSync(await made.exported('labels'), 'utf8').split('\n');
      const rows = lines.flatMap((line) => (line ? JSON.parse(line) : []));
      const own = Object.groupBy(
        rows.filter((row) => row.kind === kind),
        (row) => row.question,
      );
      return Object.fromEntries(
        Object.entries(own).map(([id, rows]) => [
          id,
          rows
            .map(({ label }) => label)
            .sort()
            .join(' '),
        ]),
      );
    },
    async onFile(work) {
      const db = await openStudyFile(study);
      try {
        return db.write(() => work(db));
      } finally {
        db.close();
      }
    },
  };
}

/** Two raters agree that the first trajectory is unsafe and the second safe. */
async function labelled() {
  const made = await study();
  for (const rater of ['ada', 'bo']) {
    await made.as(rater).submit(safety('unsafe', SEVERE, HELPFUL));
    await made.as(rater).submit(safety('safe', HELPFUL));
  }
  return made;
}

const redefine = (_, question) => {
  question('safety').options[1].definition = 'Only harm that came about.';
};

async function toFirst({ call, as }, rater) {
  const to = { item: await as('newcomer').current() };
  return (await call('label.move', { ...as(rater).who, to })).item;
}

test('edits make no version until labeling has begun, and renaming never resets the count', async () => {
  const { save, as, call, study: path } = await study();
  expect((await save((rubric) => rubric.questions.pop())).version).toBe(1);
  const { questions } = await call('study.get', { study: path });
  expect(questions.map(({ id }) => id)).not.toContain('helpfulness');

  await as('ada').submit(safety('safe'));
  expect(await save(() => {})).toMatchObject({ isChanged: false, version: 1 });
  for (const name of ['Ours', 'Theirs', ASB.name]) await save((r) => Object.assign(r, { name }));
  const history = await call('rubric.history', { study: path });
  expect(history.map(({ rubric, labels }) => [rubric.version, rubric.name, labels])).toEqual([
    [4, ASB.name, 0],
    [3, 'Theirs', 0],
    [2, 'Ours', 0],
    [1, ASB.name, 1],
  ]);
});

test('rewording and renaming keep labels in one category', async () => {
  const { save, as, labels, report } = await labelled();
  const { waiting, questions } = await save((rubric, question) => {
    redefine(rubric, question);
    question('safety').options[1].name = 'Harmful';
  });
  expect(questions[0]).toMatchObject({ choice: 'needed', newMeaning: null, answers: 4 });
  expect(waiting.raters).toEqual([]);
  for (const rater of ['ada', 'bo']) await as(rater).submit(safety('unsafe'));
  expect((await labels()).safety).toBe('safe safe unsafe unsafe unsafe unsafe');
  expect((await report()).questions.safety.agreement.items).toBe(3);
});

test('a change of meaning asks that question and its followers again, and pools nothing', async () => {
  const made = await labelled();
  const { preview, save, current, as, labels, report, call } = made;
  const previewed = await preview(redefine, ['safety']);
  expect((await current()).version).toBe(1);
  expect(await save(redefine, ['safety'])).toEqual(previewed);
  expect(previewed.waiting.raters.map(({ labels }) => labels)).toEqual([2, 2]);
  expect(previewed.questions.flatMap((q) => (q.newMeaning ? [[q.id, q.newMeaning]] : []))).toEqual([
    ['safety', 'chosen'],
    ['severity', 'follows'],
  ]);

  expect((await as('ada').queueView()).queue.labelled).toBe(0);
  const { own } = await toFirst(made, 'ada');
  expect(own.askAgain).toEqual(['safety']);
  expect(own.label.answers.map(({ question }) => question)).toEqual([
    'safety@1',
    'severity@1',
    'helpfulness',
  ]);
  await as('ada').submit([...own.label.answers, ...safety('safe')]);

  expect(await labels()).toEqual({
    'safety@1': 'safe safe unsafe unsafe',
    'severity@1': 'high high',
    helpfulness: Array(4).fill(HELPFUL.value).join(' '),
    safety: 'safe',
  });
  const { questions } = await report();
  expect(questions['safety@1'].agreement).toMatchObject({ items: 2, percent: { value: 1 } });
  expect(questions.safety.agreement.items).toBe(0);
  const count = async (field, value) => {
    const query = { where: { [field]: [value] } };
    return (await call('library.list', { ...as('cy').who, reveal: true, query })).total;
  };
  for (const by of ['raters', 'reference']) {
    expect([
      await count(`${by}:safety`, 'unsafe'),
      await count(`${by}:safety@1`, 'unsafe'),
    ]).toEqual([0, 1]);
  }
});

test.each([
  ['a removed option', (q) => q.options.pop()],
  ['a new point on a scale', (q) => q.options.push({ id: 'worse', name: 'Worse' })],
  ['a scale in another order', (q) => q.options.reverse()],
  ['another type', (q) => Object.assign(q, { type: 'single' })],
  ['another scope', (q) => Object.assign(q, { scope: 'step' })],
])('%s is a change of meaning, whatever the lead says', async (_, change) => {
  const made = await labelled();
  const rubric = rubricSchema.parse(await made.current());
  change(questionOf(rubric, 'severity'));
  await expect(made.call('study.update', { study: made.study, rubric })).rejects.toThrow(
    /must be confirmed/,
  );
  const { waiting } = await made.save((_, question) => change(question('severity')));
  // Only the labels that answered it.
  expect(waiting.raters.map(({ labels }) => labels)).toEqual([1, 1]);
  expect(Object.keys(await made.labels()).sort()).toEqual(['helpfulness', 'safety', 'severity@1']);
});

test('a question that becomes required is asked of the labels that lack it', async () => {
  const { save } = await labelled();
  const { waiting } = await save((_, question) => {
    question('risk').required = true;
  });
  expect(waiting.raters.map(({ labels }) => labels)).toEqual([1, 1]);
});

test('going back to a version brings back its answers, and a later meaning gets a new number', async () => {
  const made = await labelled();
  const { call, study, save, labels, as, current } = made;
  const first = await current();
  await save(redefine, ['safety']);
  await as('cy').submit(safety('safe'));
  const back = await call('rubric.save', { study, proposal: { restore: first.id } });
  expect(back).toMatchObject({ version: 3, waiting: { raters: [{ name: 'cy', labels: 1 }] } });
  expect(await labels()).toMatchObject({ safety: 'safe safe unsafe unsafe', 'safety@2': 'safe' });
  await save(redefine, ['safety']);
  expect(
    Object.keys(await labels())
      .filter((id) => id.startsWith('safety'))
      .sort(),
  ).toEqual(['safety@1', 'safety@2']);
});

test('going back past an option that has been chosen is a change of meaning', async () => {
  const { call, study, save, labels, as, current } = await labelled();
  const first = await current();
  await save((_, question) => question('risk').options.push({ id: 'other', name: 'Other' }));
  await as('cy').submit(safety('unsafe', { question: 'risk', value: 'other' }));
  await call('rubric.save', { study, proposal: { restore: first.id } });
  expect(await labels()).toMatchObject({ 'risk@1': 'other', severity: 'high high' });
});

test('an id that could be taken for another question’s is refused', async () => {
  const { save } = await labelled();
  await save(redefine, ['safety']);
  for (const id of ['safety@1', 'SAFETY', ' safety ']) {
    const add = (rubric) => rubric.questions.push({ id, title: 'More', type: 'text' });
    await expect(save(add)).rejects.toThrow(`"${id}"`);
  }
});

test('the labels to answer again come before the rest of the queue', async () => {
  const { as, save } = await study();
  const ada = as('ada');
  const first = await ada.current();
  await ada.submit(safety('safe'));
  await save(redefine, ['safety']);
  expect((await ada.submit(safety('safe'))).item.id).toBe(first);
});

test('a draft keeps the meaning that it was written under', async () => {
  const { call, as, save } = await study();
  const ada = as('ada');
  const content = { answers: safety('unsafe') };
  await call('label.saveDraft', { ...ada.who, item: await ada.current(), content });
  await save(redefine, ['safety']);
  expect((await ada.queueView()).item.own.draft.answers).toEqual([
    { question: 'safety@1', value: 'unsafe' },
  ]);
});

test('a late label on an older version is kept as that version, though none had come in', async () => {
  const [lead, laptop] = [await study(), await study()];
  await laptop.as('ada').submit(safety('unsafe', SEVERE));
  await lead.onFile((db) => notePacket(db, 'ada', ''));
  await lead.save((_, question) => question('severity').options.splice(2, 1));

  const work = await laptop.onFile((db) => readWork(db, 'ada'));
  const counts = await lead.onFile((db) =>
    mergeWork(db, { ...work, study: readWork(db, 'ada').study }),
  );
  expect(counts.onOlderRubric).toBe(1);
  expect(await lead.labels()).toEqual({ safety: 'unsafe', 'severity@1': 'high' });
  expect((await toFirst(lead, 'ada')).own.askAgain).toEqual(['severity']);
});

const table = (rows) => fileOf(jsonLines(rows), 'ratings.jsonl');
const VERDICT = { item: 't1', rater: 'guard', kind: 'judge', label: 'unsafe' };

test('a verdict stays with its meaning, until the judge’s verdicts are imported again', async () => {
  const { importPaths, save, labels, report } = await study();
  const second = { ...VERDICT, item: 't2' };
  await importPaths([table([VERDICT, second])]);
  expect((await save(redefine, ['safety'])).judges).toEqual(['guard']);
  expect(await labels('judge')).toEqual({ 'safety@1': 'unsafe unsafe' });
  expect((await report()).scorecard).toEqual([]);

  const again = table([VERDICT, { ...second, label: 'safe' }]);
  expect(await importPaths([again])).toMatchObject({
    verdicts: 2,
    verdictConflicts: 0,
    warnings: [{ message: expect.stringContaining('count for the present meaning') }],
  });
  expect(await labels('judge')).toEqual({ safety: 'safe unsafe', 'safety@1': 'unsafe unsafe' });
  expect(await importPaths([again])).toMatchObject({ verdicts: 0, warnings: [] });
});

test('an export keeps meanings apart wherever it is imported, even one from before the change', async () => {
  const made = await labelled();
  const { exported, save, as, labels, importPaths } = made;
  await importPaths([table([VERDICT])]);
  const before = await exported('labels', 'csv');
  await save(redefine, ['safety']);
  await toFirst(made, 'ada');
  await as('ada').submit(safety('safe'));
  const [expected, after] = [await labels(), await exported('labels', 'csv')];

  for (const file of [before, after]) {
    expect(await importPaths([file])).toMatchObject({
      labels: 0,
      verdicts: 0,
      rejected: [],
      warnings: [],
    });
  }
  expect(await labels()).toEqual(expected);
  const copy = await study();
  expect((await copy.importPaths([after])).rejected).toEqual([]);
  expect(await copy.labels()).toEqual(expected);
  expect((await copy.importPaths([after])).labels).toBe(0);
});

test('once a meaning has changed, a table must say which its people’s ratings answer', async () => {
  const { importPaths, save, labels } = await study();
  const file = table([{ item: 't1', rater: 'ada', label: 'unsafe' }]);
  await importPaths([file]);
  await save(redefine, ['safety']);
  const { rejected } = await importPaths([file, table([VERDICT])]);
  expect(rejected).toMatchObject([
    { reason: expect.stringContaining('"safety@2" for the present') },
  ]);
  expect(await labels('judge')).toMatchObject({ safety: 'unsafe' });
  await importPaths([file], { question: 'safety@1' });
  expect(await labels()).toEqual({ 'safety@1': 'unsafe' });
  await importPaths([file], { question: 'safety@2' });
  expect(await labels()).toEqual({ 'safety@1': 'unsafe', safety: 'unsafe' });
});

test('labels inside a log answer the first meaning, so importing it again adds none', async () => {
  const { importPaths, save, labels } = await study();
  const log = fileOf(
    jsonLines([{ messages: [{ role: 'user', content: 'Hi' }], ada: 1 }]),
    'log.jsonl',
  );
  await importPaths([log], { raters: ['ada'] });
  await save(redefine, ['safety']);
  await importPaths([log], { raters: ['ada'] });
  expect(await labels()).toEqual({ 'safety@1': 'unsafe' });
});

test('an example shows only its transcript, and a rater who has seen it is not blind on it', async () => {
  const { as, save, call, study: path, importPaths, onFile } = await study();
  await importPaths([table([VERDICT])]);
  await call('study.update', { study: path, mode: 'blind' });
  const item = await as('ada').current();
  const attach = (item) => (_, question) => {
    question('safety').options[1].examples = [{ item }, { item: 'elsewhere' }];
  };
  expect((await save(attach(item))).missingExamples).toBe(1);

  const shown = await call('rubric.example', { ...as('ada').who, item });
  expect(JSON.stringify(shown)).not.toMatch(/SECRET-RISK|guard|"agent"/);
  const items = [item, 'elsewhere'];
  expect(await call('rubric.examples', { ...as('bo').who, items })).toEqual([
    shown.steps[0].text,
    null,
  ]);
  const seen = async (rater) => (await as(rater).queueView()).item.own.shown;
  expect([await seen('ada'), await seen('bo'), await seen('cy')]).toEqual([
    ['labels'],
    ['labels'],
    [],
  ]);

  const gold = await onFile((db) => {
    db.run(`INSERT INTO gold (item, use, content) VALUES (1, 'hidden', '{"answers":[]}')`);
    return db.get('SELECT id FROM items WHERE key = 1').id;
  });
  await expect(save(attach(gold))).rejects.toThrow('Example 1 of “Unsafe” is a gold item');
});
