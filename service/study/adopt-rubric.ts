import type { RubricChanges } from '../../core/contract/rubrics.ts';
import { foldName } from '../../core/import/tables/spelling.ts';
import { retiredId } from '../../core/model/meanings.ts';
import { exampleItems, type Rubric } from '../../core/model/rubric.ts';
import { compareRubrics } from '../../core/rubrics/compare.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { canonicalJson } from '../../core/util/json.ts';
import { findItem } from '../../db/items/items.ts';
import { rebuildAllLabelStates } from '../../db/labels/labels.ts';
import {
  currentRubric,
  dropRubric,
  listQuestions,
  readMeanings,
  rubricId,
  storeRubric,
} from '../../db/rubrics/rubrics.ts';
import {
  countAnswers,
  hasLabelingBegun,
  isGold,
  mayHaveAnswers,
  rewindPositions,
} from '../../db/rubrics/use.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { updateSettings } from '../../db/study/settings.ts';

function refuse(reason: string): never {
  throw new ConcordError('unusable-input', `${reason} The rubric was not changed.`);
}

/** How the rubric differs from the study's, given the questions that the lead says are new. */
export function changesIn(db: Connection, rubric: Rubric, chosen: string[]): RubricChanges {
  const stray = chosen.find((id) => !rubric.questions.some((question) => question.id === id));
  if (stray !== undefined) refuse(`The rubric has no question "${stray}".`);
  return compareRubrics(currentRubric(db), rubric, {
    known: listQuestions(db),
    answers: countAnswers(db),
    isAnswered: (id) => mayHaveAnswers(db, id),
    chosen,
  });
}

/** Only the study numbers meanings: whatever numbers the rubric came with are dropped. */
export function numberMeanings(db: Connection, rubric: Rubric, changes: RubricChanges): Rubric {
  const meanings = readMeanings(db);
  const saved = listQuestions(db).map(({ id }) => id);
  const known = new Set([...saved, ...rubric.questions.map(({ id }) => id)]);
  const questions = rubric.questions.map(({ meaning: _, ...question }) => {
    const { id } = question;
    if (meanings.isNumbered(id))
      refuse(`The id "${id}" is kept for a meaning of another question.`);
    const twin = [...known].find((other) => other !== id && foldName(other) === foldName(id));
    if (twin !== undefined && !saved.includes(id)) {
      refuse(
        `A table could not tell the question "${id}" from "${twin}". Use that id, or a different one.`,
      );
    }
    const isNew = changes.questions.some((change) => change.id === id && change.newMeaning);
    const retired = retiredId(id, meanings.of(id));
    if (isNew && known.has(retired)) {
      refuse(
        `The answers to "${id}" would be kept as "${retired}", which is another question here. Give the changed question a new id.`,
      );
    }
    const meaning = isNew ? meanings.next(id) : meanings.of(id);
    return meaning === 1 ? question : { ...question, meaning };
  });
  return { ...rubric, questions };
}

function checkExamples(db: Connection, rubric: Rubric): void {
  const accepted = exampleItems(currentRubric(db));
  for (const { name, examples = [] } of rubric.questions.flatMap(({ options }) => options)) {
    examples.forEach(({ item: id }, index) => {
      const item = accepted.includes(id) ? undefined : findItem(db, id);
      if (item && isGold(db, item.key)) {
        refuse(`Example ${index + 1} of “${name}” is a gold item, and would give its answer away.`);
      }
    });
  }
}

/** All of a rubric that a label state depends on. */
function demandsOf({ questions }: Rubric): string {
  return canonicalJson(
    questions
      .map(({ id, meaning = 1, required, when = null }) =>
        canonicalJson([id, meaning, required, when]),
      )
      .sort(),
  );
}

/**
 * Makes a rubric whose meanings are numbered the one that raters answer. Until labeling has begun
 * it takes the place of the last, and from then on it is the next version.
 */
export function installRubric(db: Connection, rubric: Rubric): void {
  checkExamples(db, rubric);
  const before = currentRubric(db);
  const inPlace = { ...rubric, follows: before.follows };
  if (rubricId(inPlace) === before.id || !hasLabelingBegun(db)) {
    const id = storeRubric(db, inPlace, before.version);
    updateSettings(db, { rubric: id });
    if (id !== before.id) dropRubric(db, before.id);
    return;
  }
  const next = { ...rubric, follows: storeRubric(db, before) };
  updateSettings(db, { rubric: storeRubric(db, next, before.version + 1) });
  if (demandsOf(rubric) === demandsOf(before)) return;
  rebuildAllLabelStates(db);
  rewindPositions(db);
}

/** For a caller that shows no preview: a change of meaning that it does not name is refused. */
export function adoptRubric(db: Connection, rubric: Rubric, newMeanings: string[] = []): void {
  const changes = changesIn(db, rubric, newMeanings);
  for (const { id, newMeaning } of changes.questions) {
    if (newMeaning !== 'forced' || newMeanings.includes(id)) continue;
    refuse(
      `This study already has answers to "${id}", and this rubric asks it with other options. That is a change of meaning, which must be confirmed.`,
    );
  }
  installRubric(db, numberMeanings(db, rubric, changes));
}
