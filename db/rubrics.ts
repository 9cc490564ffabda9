import { canonicalJson } from '../core/json.ts';
import type { LabelContent } from '../core/label.ts';
import { Meanings } from '../core/meanings.ts';
import type { Question, RubricVersion } from '../core/rubric.ts';
import { BUILT_IN_RUBRICS } from '../core/rubrics/index.ts';
import type { Connection } from './connection.ts';
import { contentId } from './hash.ts';

type Definition = Omit<RubricVersion, 'id' | 'version'>;

function definitionOf({ name, guidelines, questions, follows }: Definition): Definition {
  return { name, ...(guidelines && { guidelines }), questions, ...(follows && { follows }) };
}

export function rubricId(rubric: Definition): string {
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
  history: RubricVersion[];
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
  const stored = rows.map(({ id, version, definition }) => ({
    ...(JSON.parse(definition) as Definition),
    id,
    version,
  }));
  const current: RubricVersion = (rows[0]?.chosen ? stored[0] : undefined) ?? DEFAULT_RUBRIC;
  const history = [current];
  for (const { follows } of history) history.push(...stored.filter(({ id }) => id === follows));
  const versions = [...new Set([...history.filter((each) => stored.includes(each)), ...stored])];
  const shelf = { stamp, versions, history, current, meanings: new Meanings(versions) };
  shelves.set(db, shelf);
  return shelf;
}

/** As they were written: the study's history, then those that tables and judges brought. */
export function listRubrics(db: Connection): RubricVersion[] {
  return shelfOf(db).versions;
}

/** The rubric that raters answer, then each version that led to it. */
export function rubricHistory(db: Connection): RubricVersion[] {
  return shelfOf(db).history;
}

/** Every rubric, with each question under the id that its answers now go by. */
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

/** Returns its id. */
export function storeRubric(db: Connection, rubric: Definition, version = 1): string {
  const id = rubricId(rubric);
  db.run(
    'INSERT INTO rubrics (id, version, definition) VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
    ...[id, version, JSON.stringify(definitionOf(rubric))],
  );
  return id;
}

/** For a version that nothing has used. */
export function dropRubric(db: Connection, id: string): void {
  db.run('DELETE FROM rubrics WHERE id = ?', id);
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
