/** Each kind of heavy read and job that is run again and again while labeling is timed. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from '../../core/contract/index.ts';
import { waitForJob } from '../../core/jobs/job.ts';
import { writeRatings } from './seeded-logs.ts';
import { RATER, type Site } from './site.ts';

/** `round` counts from 1, and keeps a result from being found in a cache. */
export type Workload = (round: number) => Promise<unknown>;

const rulesOf = (round: number) => [
  { id: `no-deleting-${round}`, type: 'forbidden-call' as const, call: { tool: 'delete_file' } },
];

export function repeatedWorkloads(site: Site, call: Client): Record<string, Workload> {
  const { study } = site;
  const table = writeRatings(join(site.folder, 'preview.csv'), site.size);
  function emptyPath(name: string): string {
    const path = join(site.folder, name);
    rmSync(path, { force: true });
    return path;
  }

  return {
    reports: (seed) => call('report.build', { study, options: { seed } }),
    'exports of labels': () =>
      call('export.write', { study, what: 'labels', path: emptyPath('out.csv') }),
    'exports of trajectories': () =>
      call('export.write', { study, what: 'trajectories', path: emptyPath('out.jsonl') }),
    publishing: () =>
      call('publish.write', { study, path: emptyPath('bundle.concord'), transcripts: true }),
    'writing packets': () =>
      call('packet.write', { study, forRater: 'sim-packet', path: emptyPath('packet.concord') }),
    'counting masks': () => call('packet.countMasks', { study, patterns: [] }),
    'counting rules': (round) => call('rules.count', { study, ruleSet: { rules: rulesOf(round) } }),
    'a rule judge’s run': async (round) => {
      const definition = { kind: 'rules' as const, questions: ['safety'], rules: rulesOf(round) };
      const version = await call('judge.save', { study, judge: 'rules', definition });
      await waitForJob(call, await call('judge.start', { study, ...version }));
    },
    'measuring a judge': () =>
      call('judge.measure', {
        study,
        rater: RATER,
        judge: 'rules',
        version: '1',
        question: 'safety',
      }),
    'previews of a plan': (seed) =>
      call('plan.preview', { study, raters: ['a', 'b'], sample: 1000, seed }),
    'previews of an import': () => call('import.preview', { study, path: table }),
    'searches inside words': (round) =>
      call('library.list', { study, rater: RATER, query: { search: `*zq${round}` } }),
    backups: () => call('backups.take', { study }),
    checks: () => call('backups.check', { study }),
  };
}
