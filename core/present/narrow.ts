import { ConcordError } from '../errors.ts';
import type { Field } from '../report/options.ts';
import type { QuestionReport, Report } from '../report/types.ts';

const NAMES_LISTED = 20;

export function fieldName(field: Field): string {
  return field.kind === 'metadata' ? field.key : field.kind;
}

/** Finds what the user named, ignoring case if need be, or says what they could have named. */
export function findNamed<Thing>(
  noun: string,
  wanted: string,
  things: Thing[],
  namesOf: (thing: Thing) => [string, ...string[]],
): Thing {
  const fold = (name: string) => name.trim().toLowerCase();
  const found =
    things.find((thing) => namesOf(thing).includes(wanted)) ??
    things.find((thing) => namesOf(thing).map(fold).includes(fold(wanted)));
  if (found !== undefined) return found;
  const names = things.slice(0, NAMES_LISTED).map((thing) => namesOf(thing)[0]);
  if (things.length > NAMES_LISTED) names.push('…');
  const advice = names.length > 0 ? `Choose from: ${names.join(', ')}` : 'The study has none.';
  throw new ConcordError('invalid-request', `There is no ${noun} called "${wanted}". ${advice}`);
}

/** In the rubric's order. */
export function questionsOf(report: Report): [id: string, question: QuestionReport][] {
  const place = (id: string) => report.questionOrder.indexOf(id);
  return Object.entries(report.questions).sort(([a], [b]) => place(a) - place(b));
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
