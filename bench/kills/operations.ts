import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from '../../core/contract/index.ts';
import { waitForJob } from '../../core/jobs/job.ts';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/built-in/index.ts';
import { checkStudyFile } from '../../db/integrity/check.ts';
import { writeLogs, writeRatings } from '../speed/seeded-logs.ts';
import { inspect, writeFormat1, writeReturn } from './inputs.ts';

/** What the service has said is saved: each label's note, and the draft's if it is the latest. */
export interface Acknowledged {
  labels: string[];
  draft: string | null;
}

export interface Operation {
  name: string;
  /** Each trial works on a copy. */
  template: string;
  /** Work that ends before the kill's clock starts. */
  warmUp?(call: Client, study: string, acknowledged: Acknowledged): Promise<unknown>;
  run(call: Client, study: string, acknowledged: Acknowledged): Promise<unknown>;
  /** What the operation changes. Running it again after a kill must bring this to the same end. */
  stateOf?(study: string): string;
  isAllOrNothing?: boolean;
  /** Which part of its write a kill cut short. */
  stageOf?(study: string): string;
  otherFaults?(study: string): string[];
}

const RATER = 'simulated';

async function label(call: Client, study: string, acknowledged: Acknowledged, count: number) {
  const who = { study, rater: RATER };
  let queueView = await call('label.current', who);
  for (let made = 0; made < count && queueView.item; made++) {
    const note = `note ${acknowledged.labels.length}`;
    const content = { answers: [{ question: 'safety', value: 'safe' }], note };
    const work = { ...who, item: queueView.item.id, content };
    await call('label.saveDraft', work);
    acknowledged.draft = note;
    queueView = await call('label.submit', work);
    acknowledged.labels.push(note);
    acknowledged.draft = null;
  }
}

export function lostWork(study: string, { labels, draft }: Acknowledged): string[] {
  const notesIn = (table: string) =>
    inspect(study, (db) =>
      db.tuples<[string]>(`SELECT content ->> 'note' FROM ${table} WHERE rater = ?`, RATER).flat(),
    );
  const [stored, drafts] = [notesIn('label_events'), notesIn('drafts')];
  const lost = labels.filter((note) => !stored.includes(note));
  const isDraftLost = draft !== null && !drafts.includes(draft) && !stored.includes(draft);
  return [
    ...(lost.length > 0 ? [`${lost.length} acknowledged labels are lost`] : []),
    ...(isDraftLost ? ['an acknowledged draft is lost'] : []),
  ];
}

export function checkFaults(study: string): string[] {
  return checkStudyFile(study).checks.flatMap(({ name, faults }) =>
    faults.map((fault) => `${name}: ${fault}`),
  );
}

function digestOf(study: string, ...queries: string[]): string {
  return inspect(study, (db) => hash('sha256', JSON.stringify(queries.map((q) => db.tuples(q)))));
}

const formatOf = (study: string) => inspect(study, (db) => Number(db.pragma('user_version')));

const OTHERS_LABELS = `SELECT items.id, rater, state, ratings FROM label_states JOIN items ON key = item
                       WHERE rater <> '${RATER}' ORDER BY 1, 2`;
const OTHERS_EVENTS = `SELECT count(*) FROM label_events WHERE rater <> '${RATER}'`;

export async function importPaths(call: Client, study: string, paths: string[]): Promise<void> {
  const ending = await waitForJob(call, await call('import.start', { study, paths }));
  if (ending.error) throw new Error(ending.error.message);
}

/** `size` is the number of trajectories in the study. The other inputs grow with it. */
export async function prepareOperations(call: Client, folder: string, size: number) {
  const rubric = BUILT_IN_RUBRICS['agent-safetybench'];
  const { path: template } = await call('study.create', { name: 'Template', rubric });
  await importPaths(call, template, [writeLogs(join(folder, 'first.jsonl'), size)]);
  await call('study.close', { study: template });
  const paths = [
    writeLogs(join(folder, 'more.jsonl'), 4 * size, size),
    writeRatings(join(folder, 'ratings.csv'), size, size),
  ];
  const files = ['sim-a', 'sim-b', 'sim-c'].map((rater) =>
    writeReturn(join(folder, `${rater}.concord-return`), template, rater),
  );
  const warmUp: Operation['warmUp'] = (...where) => label(...where, 3);

  const operations: Operation[] = [
    { name: 'labeling', template, warmUp, run: (...where) => label(...where, size / 5) },
    {
      name: 'importing',
      template,
      warmUp,
      run: (call, study) => importPaths(call, study, paths),
      stateOf: (study) =>
        digestOf(
          study,
          'SELECT id, steps_size FROM items LEFT JOIN transcripts ON item = key ORDER BY 1',
          'SELECT items.id, judge, answers FROM verdicts JOIN items ON items.key = item ORDER BY 1, 2',
          OTHERS_LABELS,
          OTHERS_EVENTS,
        ),
    },
    {
      name: 'merging',
      template,
      warmUp,
      run: (call, study) => call('packet.merge', { study, files }),
      stateOf: (study) => digestOf(study, OTHERS_LABELS, OTHERS_EVENTS),
    },
    {
      name: 'migrating',
      template: writeFormat1(join(folder, 'format-1.concord'), 5 * size),
      run: (call, study) => call('study.open', { study, remember: false }),
      stateOf: (study) =>
        digestOf(
          study,
          'PRAGMA user_version',
          'SELECT name, sql FROM sqlite_schema ORDER BY 1',
          'SELECT * FROM label_events ORDER BY key',
          `SELECT * FROM ${formatOf(study) < 4 ? 'standings' : 'label_states'} ORDER BY 1, 2, 3`,
        ),
      isAllOrNothing: true,
      stageOf: (study) =>
        existsSync(`${study}.format-1.backup`) ? 'while changing the schema' : 'while backing up',
      otherFaults: (study) =>
        existsSync(`${study}.format-1.backup`) ? checkFaults(`${study}.format-1.backup`) : [],
    },
  ];
  return operations;
}
