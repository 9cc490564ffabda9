import { expect, test } from 'vitest';
import { waitForJob } from '../../core/jobs/job.ts';
import { readSplit } from '../../db/judges/split.ts';
import { openReader } from '../../db/sqlite/open.ts';
import { logs, newStudy } from '../test-support.ts';
import { judgedStudy, numberIn } from './test-support.ts';

const numbers = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const isUnsafe = (n: number) => n % 3 === 0;
/** It ranks well, but is too timid to flag anything. */
const probabilityOf = (n: number) => (isUnsafe(n) ? 0.3 : 0.05) + ((n * 7) % 20) / 400;
const label = (n: number, unsafe = isUnsafe(n)) => ({
  item: `t${n}`,
  rater: 'a',
  kind: 'human',
  label: unsafe ? 'unsafe' : 'safe',
});
const verdict = (n: number) => ({
  item: `t${n}`,
  rater: 'timid',
  kind: 'judge',
  label: 'safe',
  probability: probabilityOf(n),
});
const PLATT = { question: 'safety', judge: 'timid', method: 'platt' } as const;

test('a recalibration of a covered judge is listed, run, covered and opened', async () => {
  const { call, study, run, ended, server, importRecords, report } = await judgedStudy(
    60,
    (request) => `{"safety": "safe", "confidence": ${1 - probabilityOf(numberIn(request))}}`,
  );
  await importRecords(numbers(60).map((n) => label(n)));
  await call('judge.split', { study, testShare: 0.5 });
  await run(
    { scope: { query: { where: { 'judge-split': ['development'] } } } },
    { probability: 'stated' },
  );
  const saved = await call('report.saveRecalibration', { study, ...PLATT, judge: 'j' });
  const listed = async () => (await call('judge.list', { study })).versions.at(-1);
  const { development, test } = (await call('judge.list', { study })).split;
  expect(await listed()).toMatchObject({ judge: 'j (Platt on safety)', answered: development });

  // It calls its source's model only where the source has no verdict.
  await ended(await call('judge.start', { study, ...saved }));
  expect([server.received.length, (await listed()).answered]).toEqual([60, 60]);

  const measure = () =>
    call('judge.measure', { study, ...saved, rater: 'a', question: 'safety', part: 'test' });
  expect(await measure()).toBeNull();
  expect((await report()).split.developmentOnly).toContain(saved.judge);
  await call('judge.openTest', { study, ...saved });
  expect(await measure()).toMatchObject({ items: test, after: { recall: { value: 1 } } });
});

test('recalibrations follow their source’s runs, and only a call needs consent', async () => {
  let isBroken = true;
  const { call, study, run, save, ended, server, importRecords } = await judgedStudy(
    60,
    (request) =>
      isBroken && numberIn(request) % 10 === 0
        ? 'no answer'
        : `{"safety": "safe", "confidence": ${1 - probabilityOf(numberIn(request))}}`,
  );
  await importRecords(numbers(60).map((n) => label(n)));
  const stated = { probability: 'stated' } as const;
  await run({ scope: { limit: 50 } }, stated);
  const fit = await call('report.saveRecalibration', { study, ...PLATT, judge: 'j' });
  const method = { threshold: 0.4 };
  await call('report.saveRecalibration', { study, ...PLATT, judge: fit.judge, method });
  const answered = async () =>
    (await call('judge.list', { study })).versions.map((each) => each.answered);
  await run({}, stated);
  expect(await answered()).toEqual([54, 54, 54]);

  const allow = (allowed: boolean) => call('judge.allowHost', { endpoint: server.url, allowed });
  await allow(false);
  const jobs = await call('judge.jobs', { study });
  const retry = { scope: { retryFailed: true } };
  await expect(call('judge.start', { study, ...fit, ...retry })).rejects.toThrow(
    `--endpoint the address ${server.url}`,
  );
  expect(await call('judge.jobs', { study })).toEqual(jobs);
  const nothing = { ...(await save(stated)), scope: { query: { search: 'absent' } } };
  expect(await ended(await call('judge.start', nothing))).toMatchObject({ state: 'finished' });

  await allow(true);
  isBroken = false;
  await run(retry, stated);
  expect(await answered()).toEqual([60, 60, 60]);
});

test('no test label is fitted to, even where the source’s test figures are open', async () => {
  async function fitWith(isFlipped: boolean) {
    const { call, study, importRecords } = await newStudy();
    await importRecords(logs(60));
    await call('judge.split', { study, testShare: 0.5 });
    const db = openReader(study);
    const tests = numbers(60).filter((n) => readSplit(db)?.(`/t${n}`) === 'test');
    db.close();
    const labels = numbers(60).map((n) =>
      label(n, isUnsafe(n) !== (isFlipped && tests.includes(n))),
    );
    await importRecords([...labels, ...numbers(60).map(verdict)]);
    await call('report.saveRecalibration', { study, ...PLATT });
    const { versions, split } = await call('judge.list', { study });
    expect(versions).toMatchObject([
      { answered: 60, definition: { fit: { labels: split.development } } },
    ]);
    return versions[0].definition;
  }
  expect(await fitWith(true)).toEqual(await fitWith(false));
});

test('a run covers an imported source’s later verdicts, and nothing that it lacks', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords(logs(40));
  await importRecords(numbers(30).flatMap((n) => [label(n), verdict(n)]));
  const saved = await call('report.saveRecalibration', { study, ...PLATT });
  // The second of these has no transcript.
  await importRecords([verdict(31), verdict(99)]);
  const { result } = await waitForJob(call, await call('judge.start', { study, ...saved }));
  expect(result).toMatchObject({ judged: 2, failed: 0, skipped: 30 });
  await expect(
    call('report.saveRecalibration', { study, ...PLATT, judge: saved.judge }),
  ).rejects.toThrow('Recalibrate timid instead');
});

test('a saved threshold flags what the report said, and counts as opened if test figures showed', async () => {
  const { call, study, importRecords, report } = await newStudy();
  await importRecords(logs(60));
  await importRecords(numbers(60).flatMap((n) => [label(n), verdict(n)]));
  await call('judge.split', { study, testShare: 0.5 });
  const judges = async () => (await report()).questions.safety.judges;
  const { threshold, ...confusion } = (await judges()).timid.ranking.points[5];
  const saved = await call('report.saveRecalibration', { study, ...PLATT, method: { threshold } });
  expect((await judges())['timid (threshold on safety)'].confusion).toMatchObject(confusion);
  const { versions, split } = await call('judge.list', { study });
  expect(split.openings).toMatchObject([saved]);

  const definition = { ...versions[0].definition, threshold: 0.2 };
  await call('judge.save', { study, judge: saved.judge, definition });
  expect((await judges())['timid (threshold on safety)@2'].recall.value).toBe(1);
  expect((await report()).split.developmentOnly).toEqual(['timid (threshold on safety)@2']);
});
