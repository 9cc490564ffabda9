import { countVerdicts, listSavedJudges } from '../../db/judges.ts';
import type { FeatureHandlers } from '../dispatcher.ts';
import type { OpenStudies } from '../study/open-studies.ts';
import { saveJudge } from './versions.ts';

export function judgeHandlers(studies: OpenStudies): FeatureHandlers<'judge'> {
  return {
    'judge.list': async ({ study }) => {
      const db = await studies.get(study);
      const versions = listSavedJudges(db).map(({ rubric, examples, ...saved }) => ({
        ...saved,
        ...countVerdicts(db, saved),
      }));
      return { versions };
    },
    'judge.save': async ({ study, judge, definition }) =>
      saveJudge(await studies.get(study), judge, definition),
  };
}
