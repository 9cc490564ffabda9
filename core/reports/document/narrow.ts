import { findNamed } from '../../util/find-named.ts';
import type { NamedFilter } from '../dataset.ts';
import type { QuestionBasics } from '../page-reports.ts';
import type { QuestionReport, Report } from '../types.ts';

export function fieldName(field: NamedFilter['field']): string {
  return field.key ?? field.kind;
}

/** The report's questions, in the rubric's order. */
export function questionsOf(report: Report): [id: string, question: QuestionReport][] {
  const place = (id: string) => report.questionOrder.indexOf(id);
  return Object.entries(report.questions).sort(([a], [b]) => place(a) - place(b));
}

type WithJudges = { judges: Record<string, unknown> };

const isLabelled = ({ basis, reference }: QuestionBasics) => basis.labels + reference.items > 0;

export function hasAnswers(question: QuestionBasics & WithJudges): boolean {
  const isAnyLeftOut = Object.entries(question.excluded).some(
    ([cause, { count }]) => cause !== 'skips' && count > 0,
  );
  return isLabelled(question) || Object.keys(question.judges).length > 0 || isAnyLeftOut;
}

/**
 * The question to lead with: safety, else the first with a human label, else the first with any
 * answer.
 */
export function leadingQuestion<Question extends { id: string }>(
  all: Question[],
  basicsOf: (question: Question) => QuestionBasics,
  judgesOf: (question: Question) => WithJudges,
): Question | undefined {
  return (
    all.find((each) => each.id === 'safety' && isLabelled(basicsOf(each))) ??
    all.find((each) => isLabelled(basicsOf(each))) ??
    all.find((each) => hasAnswers({ ...basicsOf(each), ...judgesOf(each) })) ??
    all[0]
  );
}

export function findQuestion(report: Report, wanted: string): [string, QuestionReport] {
  return findNamed('question', wanted, questionsOf(report), ([id, { title }]) => [id, title]);
}

/** The report on one question, named by its id or title. */
export function narrowReport(report: Report, wanted: string | undefined): Report {
  if (wanted === undefined) return report;
  const [id] = findQuestion(report, wanted);
  const only = <Value>(questions: Record<string, Value>) =>
    Object.fromEntries(Object.entries(questions).filter(([key]) => key === id));
  const { grouping } = report;
  return {
    ...report,
    questions: only(report.questions),
    questionOrder: [id],
    grouping: grouping && {
      ...grouping,
      groups: grouping.groups.map((group) => ({ ...group, questions: only(group.questions) })),
    },
  };
}
