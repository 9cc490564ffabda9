import { countRemarks } from '../../db/judges/items.ts';
import { requireJudge } from '../../db/judges/judges.ts';
import { recordOpening, splitStudy } from '../../db/judges/split.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { takePromptTurns } from '../runtime/pace.ts';
import { readBatch, writeBatch } from './batch.ts';
import { draftHandlers } from './draft-handlers.ts';
import type { Hosts } from './hosts.ts';
import { jobHandlers } from './job-handlers.ts';
import { measureJudge } from './measure.ts';
import type { Fetch } from './post.ts';
import { saveJudge } from './versions.ts';

export function judgeHandlers(
  studies: OpenStudies,
  hosts: Hosts,
  fetch: Fetch,
): FeatureHandlers<'judge'> {
  return {
    ...draftHandlers(studies, hosts, fetch),
    ...jobHandlers(studies, hosts, fetch),
    'judge.save': async ({ study, judge, definition }) =>
      saveJudge(await studies.get(study), judge, definition),
    'judge.remarks': async ({ study, ...ref }) => countRemarks(await studies.get(study), ref),
    'judge.writeBatch': async ({ study, scope, path, ...ref }) =>
      writeBatch(await studies.get(study), ref, scope, path),
    'judge.readBatch': async ({ study, path, ...ref }) =>
      readBatch(await studies.get(study), ref, path),
    'judge.split': async ({ study, testShare, seed }) => {
      await takePromptTurns(splitStudy(await studies.get(study), testShare, seed));
      return null;
    },
    'judge.openTest': async ({ study, ...ref }) => {
      const db = await studies.get(study);
      recordOpening(db, requireJudge(db, ref));
      return null;
    },
    'judge.measure': async (params) => measureJudge(await studies.get(params.study), params),
    'judge.allowHost': ({ endpoint, allowed, remember }) => {
      hosts.allow(endpoint, allowed, remember);
      return hosts.status(endpoint);
    },
    'judge.setKey': async ({ endpoint, key, remember }) => {
      await hosts.setKey(endpoint, key, remember);
      return hosts.status(endpoint);
    },
  };
}
