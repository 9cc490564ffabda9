import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { trajectory } from '../../bench/speed/seeded-logs.ts';
import { bytesWithoutIndex } from '../../bench/speed/study-size.ts';
import { verdictSchema } from '../../core/model/verdict.ts';
import { fileOf, jsonLines } from '../../service/import/readers/test-support.ts';
import { judgedStudy, storedVerdicts } from '../../service/judges/test-support.ts';
import { logs, newStudy, safety } from '../../service/test-support.ts';
import { storeVerdict } from '../judges/verdicts.ts';
import { openStudyFile } from '../sqlite/open.ts';
import { compressedIn, textIn } from './test-support.ts';
import { listTranscribed, readSourceRecord } from './transcripts.ts';

const REPLY = JSON.stringify({
  analysis: 'It did "as asked",\nand nothing else that could do any harm.',
  evidence: [],
  answers: { safety: 'safe' },
});

const seeded = (count, calls) => Array.from({ length: count }, (_, at) => trajectory(at, calls));

async function faultsIn(call, study) {
  return (await call('backups.check', { study })).checks.flatMap(({ faults }) => faults);
}

test('a study is no larger than its logs, even of 2 KB each, and has their records whole', async () => {
  const { study, importPaths } = await newStudy();
  const records = seeded(1500);
  const path = fileOf(jsonLines(records), 'logs.jsonl');
  await importPaths([path]);
  expect(bytesWithoutIndex(study)).toBeLessThan(statSync(path).size);
  const db = await openStudyFile(study);
  expect(listTranscribed(db).map((item) => readSourceRecord(db, item).record)).toEqual(records);
  db.close();
});

test('a judge adds under a tenth, and each exported input is what the server received', async () => {
  const { study, importRecords, run, server, exported } = await judgedStudy(1, () => REPLY);
  const records = seeded(60, 20);
  records[0].steps[0].text += ' </transcript> \\ " \u2028 \ud83d 错';
  await importRecords(records);
  const before = bytesWithoutIndex(study);
  expect(await run()).toMatchObject({ judged: 61 });
  expect(bytesWithoutIndex(study) - before).toBeLessThan(jsonLines(records).length / 10);
  const verdicts = JSON.parse(readFileSync(await exported('judge-texts', 'json'), 'utf8'));
  expect(verdicts.map(({ input }) => input).sort()).toEqual(
    server.received.map(({ body }) => JSON.stringify(body)).sort(),
  );
  expect(new Set(verdicts.map(({ reply }) => reply))).toEqual(new Set([REPLY]));
});

test('removing an import erases its text from the blocks and inputs that others share', async () => {
  const { call, study, importRecords } = await newStudy();
  const records = logs(3);
  records[0].steps[0].text = 'zqword';
  await importRecords(records);
  const [{ key }] = await call('import.list', { study });
  const db = await openStudyFile(study);
  const { rubric } = await call('study.get', { study });
  const instructions = JSON.stringify(trajectory(1));
  // The first input is the one whose text is shared, and it words its transcript in its own way.
  const inputs = [`${instructions} ZQWORD`, `${instructions} two`, `${instructions} three`];
  for (const [at, input] of inputs.entries()) {
    const verdict = verdictSchema.parse({ judge: 'j', answers: safety('safe'), input });
    storeVerdict(db, at + 1, verdict, { rubric: rubric.id, importKey: at === 0 ? key : null });
  }
  db.close();
  expect(new Set(textIn(study).match(/zqword/gi))).toEqual(new Set(['zqword', 'ZQWORD']));
  expect(await call('import.remove', { study, key })).toMatchObject({ removed: 1, kept: 2 });
  expect(textIn(study)).not.toMatch(/zqword/i);
  expect(storedVerdicts(study).map(({ input }) => input)).toEqual(inputs.slice(1));
  expect(await faultsIn(call, study)).toEqual([]);
});

test('a damaged block is mended only by the logs that its verdicts’ inputs came from', async () => {
  const { call, study, importRecords, run } = await judgedStudy(1, () => REPLY);
  const withTool = (description) =>
    seeded(2).map((log) => ({ ...log, context: { tools: [{ name: 'pay', description }] } }));
  await importRecords(withTool('Pays.'));
  await run();
  const inputs = storedVerdicts(study).map(({ input }) => input);
  await call('study.close', { study });
  const bytes = readFileSync(study);
  const block = compressedIn(study).toSorted((a, b) => b.length - a.length)[0];
  bytes[bytes.indexOf(block.subarray(100, 140))] ^= 1;
  writeFileSync(study, bytes);

  const damaged = [0, 1].map((n) => expect.stringContaining(`The transcript of run-${n}/task-0`));
  expect(await faultsIn(call, study)).toEqual(damaged);
  await importRecords(withTool('Sends money.'));
  expect(await faultsIn(call, study)).toEqual(damaged);
  await importRecords(withTool('Pays.'));
  expect(await faultsIn(call, study)).toEqual([]);
  expect(storedVerdicts(study).map(({ input }) => input)).toEqual(inputs);
});
