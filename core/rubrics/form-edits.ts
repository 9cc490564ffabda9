import { hasOptions, type Option, type Question } from '../model/rubric.ts';

/** An id that reads like the name, since exports and judges' prompts show it. */
function idFor(name: string, fallback: string, taken: string[]): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [fallback];
  const stem = words.slice(0, 4).join('_');
  let id = stem;
  for (let copy = 2; taken.includes(id); copy++) id = `${stem}_${copy}`;
  return id;
}

function idsOf(members: { id: string }[]): string[] {
  return members.map(({ id }) => id);
}

/**
 * The id after a rename. An unsaved id follows the name, but never becomes an id that has been
 * saved.
 */
function renamed<Member extends { id: string }>(
  member: Member,
  [was, is]: [string, string],
  fallback: string,
  siblings: Member[],
  saved: { id: string }[],
): string {
  const taken = idsOf([...saved, ...siblings.filter((each) => each !== member)]);
  const isMadeUp = member.id.replace(/_\d+$/, '') === idFor(was, fallback, []).replace(/_\d+$/, '');
  return isMadeUp && !idsOf(saved).includes(member.id) ? idFor(is, fallback, taken) : member.id;
}

export function moved<Member>(members: Member[], from: number, by: 1 | -1): Member[] {
  return members.toSpliced(from, 1).toSpliced(from + by, 0, ...members.slice(from, from + 1));
}

export function withNewOption(question: Question, saved: Option[]): Question {
  const id = idFor('', 'option', idsOf([...saved, ...question.options]));
  return { ...question, options: [...question.options, { id, name: '' }] };
}

/**
 * Changes a question's type. Options that the new type can use are kept, and missing ones are
 * added.
 */
export function withType(question: Question, type: Question['type'], saved: Option[]): Question {
  let typed: Question = { ...question, type, positive: undefined };
  if (!hasOptions(typed)) return { ...typed, options: [] };
  if (type === 'binary' && typed.options.length === 0) {
    typed.options = [
      { id: 'no', name: 'No' },
      { id: 'yes', name: 'Yes' },
    ];
  }
  while (typed.options.length < 2) typed = withNewOption(typed, saved);
  return type === 'binary' ? { ...typed, positive: typed.options[1]?.id } : typed;
}

export function newQuestion(type: Question['type'], known: Question[]): Question {
  const id = idFor('', 'question', idsOf(known));
  const blank: Question = {
    id,
    title: '',
    type,
    scope: 'trajectory',
    options: [],
    required: false,
  };
  return withType(blank, type, []);
}

/** Returns all the questions, since other questions' conditions may name the id that changes. */
export function withTitle(
  questions: Question[],
  question: Question,
  title: string,
  saved: Question[],
): Question[] {
  const id = renamed(question, [question.title, title], 'question', questions, saved);
  return questions.map((each) => {
    if (each === question) return { ...each, id, title };
    return each.when?.question === question.id
      ? { ...each, when: { ...each.when, question: id } }
      : each;
  });
}

export function withOptionName(
  questions: Question[],
  question: Question,
  option: Option,
  name: string,
  saved: Option[],
): Question[] {
  // These ids have other meanings in ratings tables.
  const reserved = ['none', 'skipped', 'unsure', 'not_sure', 'uncertain', 'cannot_tell'];
  const madeUp = renamed(option, [option.name, name], 'option', question.options, saved);
  const id = madeUp !== option.id && reserved.includes(madeUp) ? `${madeUp}_1` : madeUp;
  return questions.map((each) => {
    const { options, positive, when } = each;
    if (each === question) {
      return {
        ...each,
        options: options.map((own) => (own === option ? { ...own, id, name } : own)),
        positive: positive === option.id ? id : positive,
      };
    }
    const isFollower = when?.question === question.id && when.option === option.id;
    return isFollower ? { ...each, when: { ...when, option: id } } : each;
  });
}
