import type { NewMeaning, QuestionChange, RubricChanges } from '../contract/rubrics.ts';
import { meaningOf } from '../model/meanings.ts';
import type { Question, Rubric } from '../model/rubric.ts';
import { impactOf, questionEdits, rubricEdits } from './changes.ts';

export interface StudyAnswers {
  /** The latest wording of every question that the study has had. A rubric may bring one back. */
  known: Question[];
  /** How many labels answer each question. */
  answers: Map<string, number>;
  /** Whether a question has answers, which a new meaning must not be pooled with. */
  isAnswered(id: string): boolean;
  /** The questions that the lead says have a new meaning. */
  chosen: string[];
}

/** What differs between two rubrics, and which questions thereby mean something new. */
export function compareRubrics(before: Rubric, after: Rubric, study: StudyAnswers): RubricChanges {
  const edits = rubricEdits(before, after);
  const earlier = [...before.questions, ...study.known];
  const changes = new Map<string, QuestionChange>();
  const plain = ({ id, title }: Question) => {
    const answers = study.answers.get(id) ?? 0;
    return { id, title, edits: [], answers, newMeaning: null, choice: 'none' as const };
  };

  for (const question of after.questions) {
    const { id, when } = question;
    const presence = before.questions.some((each) => each.id === id) ? 'kept' : 'added';
    const was = earlier.find((each) => each.id === id);
    const own = was ? questionEdits(was, question, [...after.questions, ...earlier]) : [];
    const change: QuestionChange = { ...plain(question), presence, edits: own };
    changes.set(id, change);

    const impact = impactOf(own);
    const isChosen = study.chosen.includes(id);
    const follows = when !== undefined && Boolean(changes.get(when.question)?.newMeaning);
    const mayDiffer = impact !== 'none' || impactOf(edits) !== 'none' || follows || isChosen;
    if (!was || !mayDiffer || !study.isAnswered(id)) continue;
    if (impact === 'breaking') change.newMeaning = 'forced';
    else if (follows) change.newMeaning = 'follows';
    else {
      change.choice = impact === 'unclear' ? 'needed' : 'offered';
      change.newMeaning = isChosen ? 'chosen' : null;
    }
  }
  const removed = before.questions
    .filter(({ id }) => !changes.has(id))
    .map((question): QuestionChange => ({ ...plain(question), presence: 'removed' }));
  return { edits, questions: [...changes.values(), ...removed] };
}

/** Compares two stored versions, whose changes of meaning have already been decided. */
export function compareVersions(
  before: Rubric,
  after: Rubric,
  reasonFor: (id: string) => NewMeaning,
  answers = new Map<string, number>(),
): RubricChanges {
  const settled = { known: [], answers, isAnswered: () => false, chosen: [] };
  const { edits, questions } = compareRubrics(before, after, settled);
  const differs = (id: string) => {
    const [was, is] = [before, after].map((each) => each.questions.find((own) => own.id === id));
    return was && is && meaningOf(was) !== meaningOf(is);
  };
  return {
    edits,
    questions: questions.map((each) =>
      differs(each.id) ? { ...each, newMeaning: reasonFor(each.id) } : each,
    ),
  };
}

/** Whether the question was added, removed, edited or given a new meaning. */
export function isTouched({ presence, edits, newMeaning }: QuestionChange): boolean {
  return presence !== 'kept' || edits.length > 0 || newMeaning !== null;
}
