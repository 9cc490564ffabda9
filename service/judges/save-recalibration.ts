import { type JudgeRef, LONGEST_JUDGE_NAME } from '../../core/judges/common.ts';
import {
  RECALIBRATION_NAMES,
  type RecalibratedJudge,
} from '../../core/judges/recalibrated/definition.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { findJudge } from '../../db/judges/judges.ts';
import { isCovered, readSplit, recordOpening } from '../../db/judges/split.ts';
import { listJudges } from '../../db/judges/verdicts.ts';
import { readMeanings } from '../../db/rubrics/rubrics.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { deriveVerdicts } from './derive-verdicts.ts';
import { saveJudge } from './versions.ts';

function nameFor({ source, questions, fit }: RecalibratedJudge): string {
  const how = fit ? RECALIBRATION_NAMES[fit.method] : 'threshold';
  const suffix = ` (${how} on ${questions[0]?.slice(0, 30)})`;
  const name = source.judge.slice(0, LONGEST_JUDGE_NAME - suffix.length) + suffix;
  return name.replace(/[@\p{Cc}]/gu, '-').trim();
}

/** `judge` is the source's name in a report. */
export async function saveRecalibration(
  db: StudyConnection,
  { judge, question }: { judge: string; question: string },
  settings: Pick<RecalibratedJudge, 'reads' | 'fit' | 'threshold'>,
): Promise<JudgeRef> {
  const listed = listJudges(db).find(({ name }) => name === judge);
  if (!listed) throw new ConcordError('not-found', `The study has no judge "${judge}".`);
  const source = { judge: listed.judge, version: listed.version };
  if (readMeanings(db).isNumbered(question)) {
    throw new ConcordError('unusable-input', 'No judge can be saved for an earlier meaning.');
  }
  const sourceDefinition = findJudge(db, source)?.definition;
  // The first fit's probabilities depend on the labels that the second would hold out.
  if (settings.fit && sourceDefinition?.kind === 'recalibrated') {
    const advice = `Recalibrate ${sourceDefinition.source.judge} instead.`;
    throw new ConcordError('unusable-input', `${judge} is already a recalibration. ${advice}`);
  }

  const definition = { kind: 'recalibrated' as const, questions: [question], source, ...settings };
  const ref = await db.writeWhenFree(() => {
    const saved = saveJudge(db, nameFor(definition), definition);
    // The report that the threshold was dragged on showed the source's test figures.
    if (!settings.fit && readSplit(db) && !isCovered(db, source)) recordOpening(db, saved);
    return saved;
  });
  await deriveVerdicts(db, ref);
  return ref;
}
