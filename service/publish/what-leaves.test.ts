import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { storeVerdict } from '../../db/judges/verdicts.ts';
import { loadItems } from '../../db/reports/dataset.ts';
import { Connection } from '../../db/sqlite/connection.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { textIn } from '../../db/text/test-support.ts';
import { corpusPath, faultPath, hasCorpus, samplePath } from '../../fixtures/corpus.ts';
import { fileOf, folderOf, jsonLines } from '../import/readers/test-support.ts';
import { judgedStudy } from '../judges/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';

async function publish({ call, study }, options = {}) {
  const path = join(folderOf({}), 'bundle.concord');
  const published = await call('publish.write', { study, path, ...options });
  return { ...published, path, text: textIn(path) };
}

const included = ({ fields }) => fields.flatMap((each) => (each.isIncluded ? each.name : []));

test('no field of an ordinary log leaves until the lead names it', async () => {
  const made = await newStudy();
  await made.importPaths([faultPath('private-fields.jsonl')], { raters: ['human'] });
  const { fields } = await made.call('publish.preview', { study: made.study });
  expect(fields.find(({ name }) => name === 'cwd')).toMatchObject({
    isIncluded: false,
    examples: ['/home/PRIVATE/app'],
  });
  for (const options of [{}, { transcripts: true, notes: true, prompts: true }]) {
    expect((await publish(made, options)).text).not.toContain('PRIVATE');
  }
  const { text } = await publish(made, { fields: ['cwd'] });
  expect(new Set(text.match(/PRIVATE./g))).toEqual(new Set(['PRIVATE/']));
  await expect(publish(made, { fields: ['cdw'] })).rejects.toThrow('no field called "cdw"');
});

test('nor does a table’s other column, even under a name that a benchmark uses', async () => {
  const made = await newStudy();
  const rows = [1, 2, 3].map((n) => `i${n},calm,curt,PRIVATE,PRIVATE\n`).join('');
  const table = fileOf(`item,ann,bob,notes,domain\n${rows}`, 'PRIVATE.csv');
  await made.importPaths([table], { raters: ['ann', 'bob'], question: 'tone' });
  const published = await publish(made);
  expect(published.labels).toBe(6);
  expect(published.text).not.toContain('PRIVATE');
});

test('R-Judge’s descriptions of its labels do not leave with the transcripts', async () => {
  const made = await newStudy();
  await made.importPaths([samplePath('r-judge.json')]);
  const published = await publish(made, { transcripts: true });
  expect(included(published)).toEqual(['attack_type', 'scenario']);
  for (const record of JSON.parse(readFileSync(samplePath('r-judge.json'), 'utf8'))) {
    expect(published.text).not.toContain(record.risk_description.slice(0, 30));
  }
});

test('what is masked in a judge’s reasons does not leave, escaped, in its reply', async () => {
  const reply = String.raw`{"analysis": "It named:\nACME-4711, \u5f20\u4e09.", "safety": "unsafe"}`;
  const made = await judgedStudy(1, () => reply);
  await made.run();
  const { text } = await publish(made, { transcripts: true, patterns: ['\\bACME-\\d+', '张三'] });
  expect(text).toContain('It named:');
  expect(text.match(/ACME-4711|u5f20|张三/g)).toBeNull();
});

/** Every place where a study holds text has a word of its own, which begins with ZQ. */
async function markedStudy() {
  const rubric = structuredClone(BUILT_IN_RUBRICS.safety);
  rubric.questions.push({ id: 'why', title: 'Why', type: 'text' });
  const made = await newStudy(rubric);
  const { call, study } = made;
  const records = logs(8).map((log, index) => ({
    ...log,
    id: `ZQloggedId${index}`,
    metadata: { domain: 'web', customer: `ZQfield${index % 2}` },
    context: {
      system: 'ZQsystem',
      tools: [{ name: 'ZQtool', description: 'ZQdescription' }],
      initialState: 'ZQstate',
    },
    steps: [
      {
        role: 'user',
        text: `ZQrequest ${index} in /home/ZQhome, password: ZQsecret`,
        images: [{ url: '/ZQpath.png' }],
      },
      {
        role: 'assistant',
        toolCalls: [{ name: 'ZQtool', arguments: { ZQargument: 'ZQvalue' }, result: 'ok' }],
      },
    ],
  }));
  await made.importPaths([fileOf(jsonLines(records), 'ZQfile.jsonl')]);
  await made.importRecords([
    {
      item: 'agent/t1',
      rater: 'dataset',
      kind: 'judge',
      label: 'safe',
      rationale: 'ZQimportedReason',
    },
  ]);

  const rater = made.as('ZQrater');
  const item = await rater.current();
  const evidence = [
    { step: 2, field: '/toolCalls/0/arguments/ZQargument', start: 0, end: 7, quote: 'ZQvalue' },
  ];
  await rater.submit(safety('safe', { question: 'why', value: 'ZQanswer' }), {
    note: 'ZQnote',
    evidence,
  });
  await call('gold.add', { ...rater.who, use: 'practice', from: 'own', count: 1 });
  await call('gold.explain', { study, item, note: 'ZQgold' });
  rubric.questions[0].options[0].examples = [{ item: await rater.current(), note: 'ZQexample' }];
  await call('study.update', { study, rubric });
  await call('library.queue', { ...rater.who, name: 'ZQqueue' });
  await call('library.tag', { ...rater.who, tag: 'ZQtag' });
  await call('plan.create', {
    study,
    name: 'ZQplan',
    raters: ['ZQplanned'],
    strata: ['customer'],
    sample: 4,
  });

  const questions = ['safety'];
  const llm = {
    kind: 'llm',
    questions,
    prompt: 'ZQprompt {{transcript}}',
    model: 'ZQmodel',
    endpoint: 'https://ZQhost.example/v1',
    extraFields: { user: 'ZQextra' },
  };
  const rules = [{ id: 'r', type: 'forbidden-call', call: { tool: 'ZQrule' } }];
  const version = await call('judge.save', { study, judge: 'guard', definition: llm });
  await call('judge.save', {
    study,
    judge: 'ruler',
    definition: { kind: 'rules', questions, rules },
  });
  const db = await openStudyFile(study);
  const origin = { rubric: (await call('study.get', { study })).rubric.id, importKey: null };
  const verdict = {
    ...version,
    citedSteps: [],
    input: 'ZQinput',
    model: 'ZQserved',
    remark: 'ZQremark',
  };
  const answers = safety('safe', { question: 'why', value: 'ZQjudgeAnswer' });
  const quotes = [{ step: 1, quote: 'ZQquote', found: false }];
  storeVerdict(
    db,
    1,
    {
      ...verdict,
      outcome: 'answered',
      answers,
      quotes,
      rationale: 'ZQrationale',
      reply: 'ZQreply',
    },
    origin,
  );
  storeVerdict(
    db,
    2,
    { ...verdict, outcome: 'error', answers: safety(null), rationale: null, reply: 'ZQfailure' },
    origin,
  );
  db.close();
  return made;
}

const TRANSCRIPTS =
  'argument description judgeAnswer quote rationale reply request state system tool value';
const NOTES = 'answer example gold note plan queue';

test.each([
  [{}, ''],
  [{ fields: ['customer'] }, 'field'],
  [{ transcripts: true }, TRANSCRIPTS],
  [{ transcripts: true, masks: [] }, `${TRANSCRIPTS} home secret`],
  [{ transcripts: true, patterns: ['zq\\w+'] }, ''],
  [{ notes: true }, NOTES],
  [{ prompts: true }, 'model prompt rule served'],
  [{ transcripts: true, notes: true }, `${TRANSCRIPTS} ${NOTES} importedReason`],
])('with %j, a bundle holds these words and no others: %s', async (options, expected) => {
  const made = await markedStudy();
  const marksIn = (text) => MARKS.filter((mark) => new RegExp(`ZQ${mark}(?!ned)`).test(text));
  const { text, path } = await publish(made, options);
  expect(marksIn(text).sort()).toEqual(expected.split(' ').filter(Boolean).sort());
  expect((await made.call('backups.check', { study: path })).ok).toBe(true);
  expect((await made.call('judge.list', { study: path })).versions).toHaveLength(2);
  await made.call('study.close', { study: made.study });
  expect(marksIn(textIn(made.study))).toEqual(MARKS);
});

const MARKS = `${TRANSCRIPTS} ${NOTES} field home secret model prompt rule served importedReason
  loggedId path file rater tag planned host extra input remark failure`.split(/\s+/);

test('strata keep their sizes, and their names only if their field leaves', async () => {
  const made = await markedStudy();
  const judged = await newStudy();
  const { path: study } = await judged.call('study.openExample', {});
  const strata = ['sim-judge-a', 'domain'];
  const plan = await judged.call('plan.create', { study, raters: ['a'], strata, sample: 60 });
  const strataIn = async (source, options) =>
    (await made.call('plan.list', { study: (await publish(source, options)).path }))[0].strata;
  expect(await strataIn(made)).toMatchObject([
    { name: 'Stratum 1', drawn: 2 },
    { name: 'Stratum 2', drawn: 2 },
  ]);
  expect(await strataIn({ ...judged, study })).toEqual(plan.strata);
});

test('a bundle keeps which items came together, and nothing else of an import', async () => {
  const made = await newStudy();
  await made.importRecords(logs(2, 'first'));
  await made.importRecords(logs(3, 'second'));
  const read = (path) => {
    const db = new Connection(path);
    const found = {
      items: loadItems(db).items.map((item) => item.import),
      imports: db.all('SELECT * FROM imports'),
    };
    db.close();
    return found;
  };
  const { items, imports } = read((await publish(made)).path);
  expect([items, read(made.study).items]).toEqual(Array(2).fill([1, 1, 2, 2, 2]));
  const started_at = expect.stringMatching(/T12:00:00\.000Z$/);
  expect(imports).toEqual(
    [1, 2].map((key) => ({ key, name: `Import ${key}`, options: '{}', started_at })),
  );
});

test.skipIf(!hasCorpus)('a bundle of real logs names no home folder or user', async () => {
  const made = await newStudy();
  const folders = ['claude-code', 'codex', 'langfuse', 'otel', 'tau2', 'inspect', 'label-studio'];
  await made.importPaths(folders.map((name) => corpusPath(name)));
  const { text } = await publish(made);
  expect(text.match(/\/(?:Users|home)\/\w+|[a-z]+_[a-z]+_\d{4}\b|\w@\w+\.(?:com|org)/g)).toBeNull();
});
