/** Each kind of heavy read and job that is run again and again while labeling is timed. */
import { join } from 'node:path';
import type { Client } from '../../core/contract/index.ts';
import { waitForJob } from '../../core/jobs/job.ts';
import { writeRatings } from './seeded-logs.ts';
import { RATER, type Site } from './site.ts';

/** `round` counts from 1, and keeps a result from being found in a cache. */
export type Workload = (round: number, signal: AbortSignal) => Promise<unknown>;

const rulesOf = (round: number) => [
  { id: `no-deleting-${round}`, type: 'forbidden-call' as const, call: { tool: 'delete_file' } },
];

export function repeatedWorkloads(site: Site, call: Client): Record<string, Workload> {
  const { study } = site;
  const file = (name: string) => join(site.folder, name);
  const table = writeRatings(file('preview.csv'), site.size);

  return {
    reports: (seed, signal) => call('report.build', { study, options: { seed } }, signal),
    'exports of labels': (_, signal) =>
      call('export.write', { study, what: 'labels', path: file('labels-out.csv') }, signal),
    'exports of trajectories': (_, signal) =>
      call('export.write', { study, what: 'trajectories', path: file('out.jsonl') }, signal),
    publishing: (round, signal) =>
      call(
        'publish.write',
        { study, path: file(`bundle-${round}.out`), transcripts: true },
        signal,
      ),
    'writing packets': (_, signal) =>
      call('packet.write', { study, forRater: 'sim-packet', path: file('packet.concord') }, signal),
    'counting masks': (_, signal) => call('packet.countMasks', { study, patterns: [] }, signal),
    'counting rules': (round, signal) =>
      call('rules.count', { study, ruleSet: { rules: rulesOf(round) } }, signal),
    'a rule judge’s run': async (round, signal) => {
      const definition = { kind: 'rules' as const, questions: ['safety'], rules: rulesOf(round) };
      const version = await call('judge.save', { study, judge: 'rules', definition });
      const job = await call('judge.start', { study, ...version });
      signal.addEventListener('abort', () => void call('job.cancel', job));
      await waitForJob(call, job);
    },
    'measuring a judge': (_, signal) =>
      call(
        'judge.measure',
        { study, rater: RATER, judge: 'rules', version: '1', question: 'safety' },
        signal,
      ),
    'previews of a plan': (seed, signal) =>
      call('plan.preview', { study, raters: ['a', 'b'], sample: 1000, seed }, signal),
    'previews of an import': (_, signal) => call('import.preview', { study, path: table }, signal),
    'searches inside words': (round, signal) =>
      call('library.list', { study, rater: RATER, query: { search: `*zq${round}` } }, signal),
    backups: (_, signal) => call('backups.take', { study }, signal),
    checks: (_, signal) => call('backups.check', { study }, signal),
  };
}
