import { canonicalJson } from '../core/json.ts';
import type { Question, Rubric, RubricVersion } from '../core/rubric.ts';
import { BUILT_IN_RUBRICS } from '../core/rubrics/index.ts';
import type { Connection } from './connection.ts';
import { contentId } from './hash.ts';
import { readSettings } from './settings.ts';

function idOf({ name, questions }: Rubric): string {
  return contentId(canonicalJson({ name, questions }));
}

/** The one that raters answer comes first, then the newest. */
export function listRubrics(db: Connection): RubricVersion[] {
  return db
    .all<{ id: string; version: number; definition: string }>(
      `SELECT id, version, definition FROM rubrics
       ORDER BY id IS (SELECT rubric FROM study) DESC, key DESC`,
    )
    .map(({ id, version, definition }) => ({ ...(JSON.parse(definition) as Rubric), id, version }));
}

/** Returns its id. A changed rubric of the same name becomes that rubric's next version. */
export function storeRubric(db: Connection, rubric: Rubric): string {
  const { name, questions } = rubric;
  const id = idOf(rubric);
  const earlier = db.count(`rubrics WHERE definition ->> 'name' = ?`, name);
  db.run(
    'INSERT INTO rubrics (id, version, definition) VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
    id,
    earlier + 1,
    JSON.stringify({ name, questions }),
  );
  return id;
}

/** Until a rubric is chosen, raters are asked about safety alone. */
export function currentRubric(db: Connection): RubricVersion {
  const chosen = readSettings(db).rubric === null ? undefined : listRubrics(db)[0];
  return chosen ?? { ...BUILT_IN_RUBRICS.safety, id: idOf(BUILT_IN_RUBRICS.safety), version: 1 };
}

/** Every question that the study knows, each in its most current wording. */
export function listQuestions(db: Connection): Question[] {
  const questions = new Map<string, Question>();
  for (const question of [currentRubric(db), ...listRubrics(db)].flatMap((r) => r.questions)) {
    if (!questions.has(question.id)) questions.set(question.id, question);
  }
  return [...questions.values()];
}
