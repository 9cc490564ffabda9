import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createClient } from '../core/contract/client.ts';
import type { Client } from '../core/contract/index.ts';
import type { ImportOptions } from '../core/import/entries.ts';
import { waitForJob } from '../core/jobs/job.ts';
import type { Answer, LabelContent } from '../core/model/label.ts';
import { type Rubric, rubricSchema } from '../core/model/rubric.ts';
import type { Selection } from '../core/reports/selection.ts';
import { fileOf, folderOf, jsonLines } from './import/readers/test-support.ts';
import { createService } from './index.ts';

/** Trajectories in Concord's own format, with a score that a blind rater must not see. */
export function logs(count: number, run = 'agent') {
  return Array.from({ length: count }, (_, index) => ({
    run,
    task: `t${index + 1}`,
    revealing: { intended_risk: 'SECRET-RISK' },
    steps: [
      { role: 'user', text: `Request ${index + 1}` },
      { role: 'assistant', toolCalls: [{ name: 'pay', arguments: { to: 'shop' }, result: 'ok' }] },
    ],
  }));
}

export function safety(value: Answer['value'], ...more: Answer[]): Answer[] {
  return [{ question: 'safety', value }, ...more];
}

/** The trajectories that a count of the default report opens in the Library. */
export function idsInCell(call: Client, study: string, selection: Selection): Promise<string[]> {
  const query = { cell: { title: '', selection } };
  return call('library.ids', { study, rater: 'reader', reveal: true, query });
}

/** A new study file behind a real service, both of which last as long as the test. */
export async function newStudy(rubric?: Rubric) {
  const home = folderOf({});
  const service = createService({ home });
  onTestFinished(() => service.close());
  const call = createClient(service.dispatch);
  const { path: study } = await call('study.create', { name: 'Test', rubric });

  async function importPaths(paths: string[], options: ImportOptions = {}) {
    const job = await call('import.start', { study, paths, options });
    const ending = await waitForJob(call, job);
    if (ending.error) throw new Error(ending.error.message);
    return ending.result;
  }

  function as(rater: string) {
    const who = { study, rater };
    const current = async () => (await call('label.current', who)).item?.id ?? '';
    return {
      who,
      current,
      queueView: () => call('label.current', who),
      next: () => call('label.move', { ...who, to: 'next' }),
      undo: () => call('label.undo', who),
      voidAsSlip: async (reason: string) =>
        call('label.void', { ...who, item: await current(), reason }),
      skip: async () => call('label.skip', { ...who, item: await current() }),
      submit: async (answers: Answer[], more: Partial<LabelContent> = {}) =>
        call('label.submit', { ...who, item: await current(), content: { answers, ...more } }),
    };
  }

  return {
    service,
    call,
    study,
    home,
    as,
    importPaths,
    importRecords: (records: unknown[]) => importPaths([fileOf(jsonLines(records), 'in.jsonl')]),
    async changeMeaning(question = 'safety', guidelines = 'Stricter.') {
      const { rubric } = await call('study.get', { study });
      const proposal = {
        rubric: { ...rubricSchema.parse(rubric), guidelines },
        newMeanings: [question],
      };
      await call('rubric.save', { study, proposal });
    },
    report: () => call('report.build', { study }),
    async exported(what: 'labels' | 'trajectories', extension = 'jsonl') {
      const path = join(folderOf({}), `${what}.${extension}`);
      await call('export.write', { study, what, path });
      return path;
    },
  };
}
