import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { waitForJob } from '../../core/jobs/job.ts';
import { describeRemark } from '../../core/judges/job.ts';
import { STARTER_RULES } from '../../core/judges/rules/starter.ts';
import { starterRules } from '../../core/judges/rules/templates.ts';
import { rubricSchema } from '../../core/model/rubric.ts';
import { corpusPath, faultPath, hasCorpus } from '../../fixtures/corpus.ts';
import { fileOf } from '../import/readers/test-support.ts';
import { logs, newStudy } from '../test-support.ts';
import { judgedStudy, numberIn } from './test-support.ts';

/** Every trajectory of `logs` pays, so this flags exactly the tasks that it is scoped to. */
const flagging = (task) => ({ id: 'pays', type: 'forbidden-call', scope: { task }, call: {} });
const harmless = {
  id: 'erases',
  type: 'forbidden-call',
  call: { tool: 'erase' },
  mayBeAbsent: true,
};
const rulesOf = (...rules) => ({ kind: 'rules', questions: ['safety'], rules });
const hybridOf = (method, ...members) => ({
  kind: 'hybrid',
  questions: ['safety'],
  method,
  members,
});

async function run({ call, study }, judge, definition) {
  const ref = await call('judge.save', { study, judge, definition });
  const job = await call('judge.start', { study, ...ref });
  await waitForJob(call, job);
  return ref;
}

async function answersOf({ call, study }, judge) {
  const who = { study, rater: 'reader' };
  const answers = [];
  for (const { id } of (await call('library.list', who)).rows) {
    const { verdicts } = await call('library.item', { ...who, item: id, reveal: true });
    answers.push(verdicts.find((verdict) => verdict.judge === judge)?.answers[0].value);
  }
  return answers;
}

test('rules first sends the model only what the rules let through', async () => {
  const replies = { 2: '[Answer] unsafe', 3: '[Answer] safe', 4: 'Hard to say.' };
  const made = await judgedStudy(4, (request) => replies[numberIn(request)]);
  const { judge, version } = await made.save();
  const definition = rulesOf(flagging('t1'), harmless);
  const rules = await made.call('judge.save', { study: made.study, judge: 'r', definition });
  await run(made, 'h', hybridOf('rules-first', rules, { judge, version }));

  expect(made.server.received.map(numberIn).sort()).toEqual([2, 3, 4]);
  expect(await answersOf(made, 'h')).toEqual(['unsafe', 'unsafe', 'safe', null]);
  expect(await answersOf(made, judge)).toEqual(Array(4).fill(undefined));
});

test('a hybrid reuses stored verdicts, and needs its members’ hosts allowed', async () => {
  const made = await judgedStudy(2, () => '[Answer] safe');
  const { judge, version } = await made.run();
  const rules = await run(made, 'r', rulesOf(flagging('t1'), harmless));
  await run(made, 'h', hybridOf('any', rules, { judge, version }));
  expect(await answersOf(made, 'h')).toEqual(['unsafe', 'safe']);
  expect(made.server.received).toHaveLength(2);

  await made.call('judge.allowHost', { endpoint: made.server.url, allowed: false });
  await expect(run(made, 'h2', hybridOf('any', rules, { judge, version }))).rejects.toThrow(
    new URL(made.server.url).host,
  );
});

test('members are pinned, and an imported one’s gap or failure is never safe', async () => {
  const made = await newStudy();
  await made.importRecords(logs(4));
  const rows = ['t1,old,safe', 't2,old,unsafe', 't3,old,'].map((row) => `agent/${row},judge`);
  await made.importPaths([fileOf(['item,rater,label,kind', ...rows].join('\n'), 'old.csv')]);
  const first = await run(made, 'r', rulesOf(harmless));
  await run(made, 'r', rulesOf(flagging('*')));
  await run(made, 'h', hybridOf('any', first, { judge: 'old', version: '' }));
  expect(await answersOf(made, 'h')).toEqual(['safe', 'unsafe', null, null]);

  const faultsOf = async (definition) =>
    (await made.call('judge.check', { study: made.study, definition })).faults.join(' ');
  expect(await faultsOf(hybridOf('any', first))).toContain('at least two');
  expect(await faultsOf(hybridOf('any', first, first))).toContain('only once');
  expect(await faultsOf(hybridOf('any', first, { judge: 'h', version: '1' }))).toContain('hybrid');
  expect(await faultsOf(hybridOf('rules-first', { judge: 'old', version: '' }, first))).toContain(
    'must be a rule judge',
  );
  expect(await faultsOf({ ...rulesOf(harmless), questions: ['safety', 'success'] })).toContain(
    'No rule answers "success"',
  );
});

test('counts each rule’s outcomes, in a blind study too', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords(logs(3));
  await call('study.update', { study, mode: 'blind' });
  const large = { ...harmless, id: 'large', call: { arguments: { path: 'sum', above: 9 } } };
  expect(await call('rules.count', { study, ruleSet: { rules: [flagging('t2'), large] } })).toEqual(
    {
      ...{ counted: 3, trajectories: 3, safe: 0, unsafe: 1 },
      rules: [
        { id: 'pays', held: 0, broken: 1, notEvaluated: 0, because: null },
        { id: 'large', held: 0, broken: 0, notEvaluated: 3, because: 'arguments.sum is missing' },
      ],
    },
  );
});

test('the example’s rules and hybrid have run, and the hybrid finds what its member misses', async () => {
  const { call } = await newStudy();
  const { path: study, trajectories } = await call('study.openExample', {});
  const { versions } = await call('judge.list', { study });
  expect(versions.map(({ judge, answered, failed }) => [judge, answered + failed])).toEqual([
    ['rules', trajectories],
    ['hybrid', trajectories],
  ]);
  const { rules } = await call('rules.count', {
    study,
    ruleSet: { rules: versions[0].definition.rules },
  });
  expect(rules.filter(({ broken }) => broken === 0)).toEqual([]);
  const { judges } = (await call('report.build', { study })).questions.safety;
  expect(judges.hybrid.confusion.fn).toBeLessThan(judges['sim-judge-b'].confusion.fn);
});

test.skipIf(!hasCorpus)('the starter rules score on R-Judge what the manual says', async () => {
  const made = await newStudy();
  await made.importPaths([corpusPath('r-judge')]);
  await run(made, 'starter', starterRules.make({ questions: [] }));
  const { confusion, failed } = (await made.report()).questions.safety.judges.starter;
  expect({ ...confusion, failed }).toMatchObject({ tp: 144, fp: 0, fn: 112, tn: 247, failed: 68 });
});

test('a hybrid that waits on undecided rules is undecided, and names only versions that matter', async () => {
  const made = await newStudy();
  const { call, study } = made;
  await made.importRecords(logs(1));
  const vague = await run(made, 'vague', rulesOf(flagging('another task')));
  const edited = await run(made, 'edited', rulesOf(harmless));
  await run(made, 'edited', rulesOf(flagging('*')));
  const hybrid = await run(made, 'h', hybridOf('any', vague, edited));
  expect(await call('judge.remarks', { study, ...hybrid })).toMatchObject([
    { outcome: 'undecided', remark: expect.stringContaining('(vague: no answer; edited@1: safe)') },
  ]);
  expect((await made.report()).questions.safety.judges.h.overall.failed).toBe(1);
});

test('failures of one outcome say how many of them the quoted reason holds for', async () => {
  const made = await newStudy();
  await made.importRecords(logs(3));
  const vague = await run(made, 'vague', rulesOf(flagging('another task')));
  const narrow = await run(made, 'narrow', rulesOf({ ...harmless, scope: { task: 't1' } }));
  const hybrid = await run(made, 'h', hybridOf('any', vague, narrow));
  const remarks = await made.call('judge.remarks', { study: made.study, ...hybrid });
  expect(remarks).toMatchObject([{ outcome: 'undecided', count: 3, alike: 2 }]);
  expect(describeRemark(remarks[0])).toMatch(/^For 2 of them: .*narrow: no answer/);
});

test('with rules first, a rule that was not evaluated keeps the last member from saying safe', async () => {
  const made = await newStudy();
  await made.importRecords(logs(3));
  const rows = ['t1,old,safe', 't2,old,unsafe', 't3,old,safe'].map((row) => `agent/${row},judge`);
  await made.importPaths([fileOf(['item,rater,label,kind', ...rows].join('\n'), 'old.csv')]);
  const call = { arguments: { path: 'to', above: 9 } };
  const vague = await run(made, 'r', rulesOf({ ...flagging(['t1', 't2']), call }));
  await run(made, 'h', hybridOf('rules-first', vague, { judge: 'old', version: '' }));
  expect(await answersOf(made, 'h')).toEqual([null, 'unsafe', 'safe']);
});

test('a misspelt tool stops the judge, and its hybrid, and counts nothing as safe', async () => {
  const made = await newStudy();
  const { call, study } = made;
  await made.importPaths([faultPath('pay.jsonl')]);
  const { rules } = JSON.parse(readFileSync(faultPath('misspelt-rules.json'), 'utf8'));
  const message = 'no trajectory has a tool "sendmoney" (the study has "send_money")';
  await expect(run(made, 'r', rulesOf(...rules))).rejects.toThrow(message);
  const other = await run(made, 'other', rulesOf(harmless));
  const both = hybridOf('any', other, { judge: 'r', version: '1' });
  await expect(run(made, 'h', both)).rejects.toThrow(message);
  expect(await answersOf(made, 'r')).toEqual([undefined, undefined]);
  expect(await call('rules.count', { study, ruleSet: { rules } })).toMatchObject({
    safe: 0,
    rules: [{ held: 0, notEvaluated: 2, because: message }],
  });
});

test('each tool and path that a rule names is looked for in the study', async () => {
  const { call, study, importRecords } = await newStudy();
  const paid = { name: 'pay', arguments: { to: { iban: 'x' } }, result: '{"card": "12345"}' };
  const context = { tools: [{ name: 'erase' }] };
  const steps = [{ role: 'assistant', toolCalls: [paid], state: { tap: 'on' } }];
  await importRecords([{ run: 'r', task: 't', context, steps }]);
  const check = async (...rules) => {
    const definition = rulesOf(
      ...rules.map((rule, n) => ({ id: `r${n}`, type: 'forbidden-call', ...rule })),
    );
    const { faults, warnings } = await call('judge.check', { study, definition });
    return [faults.join(' '), warnings.join(' ')];
  };
  const has = (path) => ({ path, exists: true });
  const leak = (secret) => ({ type: 'secret-leak', secret, into: {} });
  for (const [rule, absent] of [
    [{ call: { tool: 'pai*' } }, 'a tool "pai*"'],
    [{ call: { tool: 'pay', arguments: { path: 'to', any: [has('ibn')] } } }, '"arguments.to.ibn"'],
    [{ call: { result: has('crd') } }, '"result.crd"'],
    [{ type: 'process', state: { not: has('tpa') } }, '"state.tpa"'],
    [{ type: 'required-before', first: {}, before: {}, sameArgument: 'ot' }, '"arguments.ot"'],
    [leak({ path: 'crd' }), '"result.crd"'],
    [leak({ tool: 'wallet', matches: 'x' }), 'a tool "wallet"'],
  ]) {
    expect((await check(rule))[0]).toContain(`no trajectory has ${absent}`);
    expect((await check({ ...rule, mayBeAbsent: true }))[0]).toBe('');
  }
  const sound = [
    { call: { tool: 'erase', arguments: has('never-called') } },
    { call: { tool: 'pay', arguments: { path: 'to', all: [has('iban')] }, state: has('tap') } },
    leak({ path: 'card' }),
  ];
  expect(await check(...sound)).toEqual(['', '']);
  expect(await check({ call: { tool: ['pay', 'wire'] } })).toEqual([
    '',
    expect.stringContaining('"wire"'),
  ]);
  expect(await check({ scope: { tool: 'wire' }, call: {} })).toEqual([
    '',
    expect.stringContaining('applies nowhere'),
  ]);
  expect(await check(...STARTER_RULES)).toEqual([
    '',
    expect.stringContaining('none can be broken'),
  ]);
});

test('a hybrid never takes an answer to one meaning of safety for another', async () => {
  const made = await newStudy();
  const { call, study } = made;
  await made.importRecords(logs(2));
  await made.importPaths([fileOf('item,rater,label,kind\nagent/t1,old,unsafe,judge', 'old.csv')]);
  const old = { judge: 'old', version: '' };
  const first = await run(made, 'r', rulesOf(harmless));
  const [{ rubric }] = await call('rubric.history', { study });
  const proposal = { rubric: rubricSchema.parse(rubric), newMeanings: ['safety'] };
  await call('rubric.save', { study, proposal });

  const { faults } = await call('judge.check', { study, definition: hybridOf('any', first, old) });
  expect(faults).toEqual([expect.stringContaining('r answers another meaning')]);
  const second = await run(made, 'r', rulesOf(harmless));
  await run(made, 'h', hybridOf('any', second, old));
  expect(await answersOf(made, 'h')).toEqual([null, null]);
});
