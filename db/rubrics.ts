import { canonicalJson } from '../core/json.ts';
import type { LabelContent } from '../core/label.ts';
import { Meanings } from '../core/meanings.ts';
import type { Question, Rubric, RubricVersion } from '../core/rubric.ts';
import { BUILT_IN_RUBRICS } from '../core/rubrics/index.ts';
import type { Connection } from './connection.ts';
import { contentId } from './hash.ts';

function definitionOf({ name, guidelines, questions }: Rubric): Rubric {
  return { name, ...(guidelines && { guidelines }), questions };
}

export function rubricId(rubric: Rubric): string {
  return contentId(canonicalJson(definitionOf(rubric)));
}

/** Until a rubric is chosen, raters are asked about safety alone. */
const DEFAULT_RUBRIC = {
  ...BUILT_IN_RUBRICS.safety,
  id: rubricId(BUILT_IN_RUBRICS.safety),
  version: 1,
};

interface Shelf {
  stamp: string | undefined;
  versions: RubricVersion[];
  current: RubricVersion;
  meanings: Meanings;
}

const shelves = new WeakMap<Connection, Shelf>();

/** Every label that is read or written asks for this, so it is parsed only when it has changed. */
function shelfOf(db: Connection): Shelf {
  const stamp = db.get<{ stamp: string }>(
    `SELECT concat_ws(' ', rubric, (SELECT group_concat(id) FROM rubrics)) AS stamp FROM study`,
  )?.stamp;
  const known = shelves.get(db);
  if (known && known.stamp === stamp) return known;

  const rows = db.all<{ id: string; version: number; definition: string; chosen: number }>(
    `SELECT id, version, definition, id IS (SELECT rubric FROM study) AS chosen FROM rubrics
     ORDER BY chosen DESC, key DESC`,
  );
  const versions = rows.map(({ id, version, definition }) => ({
    ...(JSON.parse(definition) as Rubric),
    id,
    version,
  }));
  const current = (rows[0]?.chosen ? versions[0] : undefined) ?? DEFAULT_RUBRIC;
  const shelf = { stamp, versions, current, meanings: new Meanings(versions) };
  shelves.set(db, shelf);
  return shelf;
}

/** As they were written. The one that raters answer comes first, then the newest. */
export function listRubrics(db: Connection): RubricVersion[] {
  return shelfOf(db).versions;
}

/** The same, with each question under the id that its answers now go by. */
export function listRubricsByMeaning(db: Connection): RubricVersion[] {
  const { versions, meanings } = shelfOf(db);
  return versions.map((rubric) => ({ ...rubric, questions: meanings.questionsOf(rubric) }));
}

export function currentRubric(db: Connection): RubricVersion {
  return shelfOf(db).current;
}

export function readMeanings(db: Connection): Meanings {
  return shelfOf(db).meanings;
}

/** Returns its id. A changed rubric of the same name becomes that rubric's next version. */
export function storeRubric(db: Connection, rubric: Rubric, version?: number): string {
  const id = rubricId(rubric);
  db.run(
    `INSERT INTO rubrics (id, version, definition)
     SELECT :id, coalesce(:version, max(version) + 1, 1), :definition FROM rubrics
     WHERE definition ->> 'name' = :name ON CONFLICT DO NOTHING`,
    {
      id,
      version: version ?? null,
      name: rubric.name,
      definition: JSON.stringify(definitionOf(rubric)),
    },
  );
  return id;
}

/** Every question that the study knows, and each earlier meaning of one, in its latest wording. */
export function listQuestions(db: Connection): Question[] {
  const questions = new Map<string, Question>();
  const rubrics = [currentRubric(db), ...listRubricsByMeaning(db)];
  for (const question of rubrics.flatMap((rubric) => rubric.questions)) {
    if (!questions.has(question.id)) questions.set(question.id, question);
  }
  return [...questions.values()];
}

/** The text in which a label, draft or gold answer is kept, with each answer's meaning pinned. */
export function pinContent(db: Connection, content: LabelContent): string {
  const { answers, evidence, note, flagged } = content;
  const meanings = readMeanings(db);
  const pinned = answers.map((answer) => meanings.pin(answer));
  return JSON.stringify({ answers: pinned, evidence, note, flagged });
}

export function unpinContent(db: Connection, text: string): LabelContent {
  const content = JSON.parse(text) as LabelContent;
  const meanings = readMeanings(db);
  return { ...content, answers: content.answers.map((answer) => meanings.unpin(answer)) };
}
