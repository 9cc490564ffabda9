import { type JudgeRef, judgeNameSchema } from '../judges/common.ts';
import { judgeDefinitionSchema, type SavedJudge } from '../judges/definition.ts';
import { inStudy, takes } from './define.ts';

export interface ListedJudge extends SavedJudge {
  answered: number;
  failed: number;
}

export const judgeMethods = {
  /** Every version of every judge that was written in this study, oldest first. */
  'judge.list': takes(inStudy).returns<{ versions: ListedJudge[] }>(),
  /** Makes a version, unless the judge has one just like it. */
  'judge.save': takes({
    ...inStudy,
    judge: judgeNameSchema,
    definition: judgeDefinitionSchema,
  }).returns<JudgeRef>(),
};
