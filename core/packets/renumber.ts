import { Meanings, meaningOf, retiredId, shapeOf } from '../model/meanings.ts';
import type { Question, Rubric } from '../model/rubric.ts';
import { canonicalJson } from '../util/json.ts';

/**
 * Maps a meaning as a returned rubric numbers it, such as `safety@2`, to its number in the study.
 */
export type Renumbering = Record<string, number>;

export function renumbered<Numbered extends { meaning?: number }>(
  numbers: Renumbering,
  question: string,
  numbered: Numbered,
): Numbered {
  const meaning = numbers[retiredId(question, meaningOf(numbered))];
  return meaning === undefined ? numbered : { ...numbered, meaning };
}

/** Whether every answer to `question` is also an answer to `own`. */
function fits(question: Question, own: Question): boolean {
  const isOffered = question.options.every(({ id }) => own.options.some((each) => each.id === id));
  const options = isOffered && question.type !== 'ordinal' ? own.options : question.options;
  return shapeOf({ ...question, options }) === shapeOf(own);
}

interface RubricHistory {
  /** Every rubric that the study has, the present one first. */
  known: Rubric[];
  /** The study's rubrics that the returned rubric descends from. */
  ancestors: Rubric[];
  /** The renumbering of the returned rubric's parent. */
  inherited: Renumbering;
}

/**
 * A study that was restored from a backup numbers new meanings from where the backup stopped. So
 * `safety@2` in the study can differ from `safety@2` in a returned rubric that the restore lost.
 * Each such returned meaning gets a new number.
 */
export function renumberingOf(
  rubric: Rubric,
  { known, ancestors, inherited }: RubricHistory,
): Renumbering {
  const numbers = { ...inherited };
  const moved = new Set<string>();
  for (const given of rubric.questions) {
    const { id, when } = given;
    const name = retiredId(id, meaningOf(given));
    const question = renumbered(inherited, id, given);
    const wordingIn = ({ questions }: Rubric) =>
      questions.find((each) => each.id === id && meaningOf(each) === meaningOf(question));
    const own = known.map(wordingIn).find(Boolean);
    if (!own) continue;
    // Another meaning of an ancestor may have been renumbered to this number.
    const isTaken =
      !(name in inherited) &&
      Object.entries(inherited).some(
        ([other, meaning]) => other.startsWith(`${id}@`) && meaning === meaningOf(given),
      );
    const isSame =
      meaningOf(question) === 1 ||
      ancestors.some(wordingIn) ||
      known.some(
        (other) =>
          other.guidelines === rubric.guidelines &&
          canonicalJson(wordingIn(other) ?? null) === canonicalJson(question),
      );
    if (isSame && !isTaken && fits(question, own) && !(when && moved.has(when.question))) continue;
    numbers[name] = new Meanings(known).next(id);
    moved.add(id);
  }
  return numbers;
}
