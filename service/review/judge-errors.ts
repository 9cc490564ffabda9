import type { CheckedParams } from '../../core/contract/index.ts';
import type { ErrorSummary, ErrorView } from '../../core/contract/review.ts';
import { type ErrorKind, errorKindOf } from '../../core/model/reference.ts';
import { leaningOf } from '../../core/model/verdict.ts';
import { Codebook } from '../../core/reports/data/codebook.ts';
import { canHaveErrors, STARTER_CAUSES } from '../../core/review/judge-errors.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { itemByKey, requireItem } from '../../db/items/items.ts';
import { isCovered, readSplit } from '../../db/judges/split.ts';
import { listJudges, listSettledAnswers } from '../../db/judges/verdicts.ts';
import { causesByItem, listCauses, listTasks } from '../../db/review/causes.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { type CaseIndex, readReviewQuestions } from './case-index.ts';
import { turnTo } from './paging.ts';
import { viewForReview } from './review-item.ts';
import { Reviewer } from './reviewer.ts';

type Names = Record<'judge' | 'question', string>;

interface JudgeError {
  item: number;
  kind: ErrorKind;
  causes: string[];
}

export function requireJudged(db: Connection, names: Names) {
  const found = listJudges(db).find(({ name }) => name === names.judge);
  if (!found) throw new ConcordError('not-found', `The study has no judge "${names.judge}".`);
  const { rubric, others } = readReviewQuestions(db);
  const question = [...rubric, ...others].find(({ id }) => id === names.question);
  if (!question || !canHaveErrors(question)) {
    throw new ConcordError('invalid-request', 'Choose a question about the whole trajectory.');
  }
  return { question, ref: { judge: found.judge, version: found.version, question: question.id } };
}

/** The most confident first. A covered version's answers on test tasks are not among them. */
function readAnswers(db: Connection, { ref }: ReturnType<typeof requireJudged>) {
  const partOf = isCovered(db, ref) ? readSplit(db) : null;
  const tasks = partOf ? listTasks(db, null) : [];
  const covered = new Set(tasks.flatMap(([item, task]) => (partOf?.(task) === 'test' ? item : [])));
  return listSettledAnswers(db, ref)
    .flatMap(([item, answers]) => {
      const answer = answers.find(({ question }) => question === ref.question);
      if (!answer || answer.value === null || covered.has(item)) return [];
      return { item, value: answer.value, confidence: Math.abs((leaningOf(answer) ?? 0.5) - 0.5) };
    })
    .sort((a, b) => b.confidence - a.confidence);
}

function listErrors(caseIndex: CaseIndex, names: Names) {
  const { db } = caseIndex;
  const judged = requireJudged(db, names);
  const { question, ref } = judged;
  const answers = caseIndex.fromVerdicts(JSON.stringify(ref), () => readAnswers(db, judged));
  const causes = causesByItem(db, ref);
  const errors: JudgeError[] = [];
  const codebook = new Codebook(question);
  let compared = 0;
  for (const { item, value } of answers) {
    const verdict = codebook.encode(value);
    const reference = codebook.encode(caseIndex.referenceOn(item, question.id));
    if (verdict === null || reference === null) continue;
    compared++;
    const kind = errorKindOf({ verdict, reference }, codebook.positive);
    if (kind) errors.push({ item, kind, causes: causes.get(item) ?? [] });
  }
  return { errors, compared, developmentOnly: isCovered(db, ref) };
}

export function summarizeErrors(
  caseIndex: CaseIndex,
  judge: string,
  wanted?: string,
): ErrorSummary | null {
  const questions = caseIndex.questions.filter(canHaveErrors);
  const question = questions.find(({ id }) => id === wanted) ?? questions[0];
  if (!question) return null;
  const { errors, ...rest } = listErrors(caseIndex, { judge, question: question.id });
  const tagged = errors.filter(({ causes }) => causes.length > 0);
  const count = (kind: ErrorKind) => errors.filter((error) => error.kind === kind).length;
  return {
    ...rest,
    question,
    questions,
    kinds: { missed: count('missed'), 'false-alarm': count('false-alarm'), wrong: count('wrong') },
    causes: [...new Set([...STARTER_CAUSES, ...listCauses(caseIndex.db)])].map((cause) => ({
      cause,
      count: tagged.filter(({ causes }) => causes.includes(cause)).length,
    })),
    untagged: errors.length - tagged.length,
  };
}

export function viewError(
  caseIndex: CaseIndex,
  call: CheckedParams<'review.error'>,
): ErrorView | null {
  const { db } = caseIndex;
  const { kind, cause, judge, anonymous } = call;
  const { errors } = listErrors(caseIndex, call);
  const hasCause = ({ causes }: JudgeError) =>
    cause === null ? causes.length === 0 : cause === undefined || causes.includes(cause);
  const wanted = (error: JudgeError) => error.kind === (kind ?? error.kind) && hasCause(error);
  const from = call.item === undefined ? undefined : requireItem(db, call.item).key;
  const current = errors.findIndex(({ item }) => item === from);
  const error = turnTo(errors, current, call.to, wanted);
  const item = error && itemByKey(db, error.item);
  if (!error || !item) return null;

  const reviewer = new Reviewer(db, call.rater, { anonymous, judges: true });
  const view = viewForReview(reviewer, item, caseIndex.of(item.key));
  const verdicts = view.verdicts?.filter((verdict) => verdict.judge === judge) ?? [];
  const [[, task] = []] = listTasks(db, item.key);
  const listed = errors.filter(wanted);
  return {
    item: { ...view, judges: [judge], verdicts },
    kind: error.kind,
    causes: error.causes,
    part: task === undefined ? null : (readSplit(db)?.(task) ?? null),
    position: listed.indexOf(error) + 1 || null,
    total: listed.length,
  };
}
