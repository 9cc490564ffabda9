import { z } from 'zod';
import { type RubricVersion, rubricSchema } from '../../core/model/rubric.ts';
import { renumberingOf } from '../../core/packets/renumber.ts';
import type { CarriedRubric, Work } from '../../core/packets/work.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { rebuildAllLabelStates } from '../../db/labels/labels.ts';
import {
  currentRubric,
  listRubrics,
  readMeanings,
  readRenumbering,
  rubricId,
  storeReturnedRubric,
} from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';

const definitionSchema = rubricSchema.safeExtend({ follows: z.string().min(1).optional() });

function checked(db: Connection, { id, version, definition }: CarriedRubric): RubricVersion {
  const { data } = definitionSchema.safeParse(definition);
  const isNumbered = data?.questions.some((question) => readMeanings(db).isNumbered(question.id));
  if (data && rubricId(data) === id && !isNumbered) return { ...data, id, version };
  throw new ConcordError(
    'unusable-input',
    `Its copy of rubric version ${version} is not valid. Ask the rater for a new return file.`,
  );
}

/** The versions that the work's labels need and the study lacks, each after the one it follows. */
export function lackingRubrics(db: Connection, { events, rubrics }: Work): RubricVersion[] {
  const carried = new Map(rubrics.map((rubric) => [rubric.id, rubric]));
  for (const { id } of listRubrics(db)) carried.delete(id);
  return [...new Set(events.map(({ rubric }) => rubric))].flatMap((id) => {
    const line: RubricVersion[] = [];
    for (let next = carried.get(id); next; next = carried.get(line[0]?.follows ?? '')) {
      carried.delete(next.id);
      line.unshift(checked(db, next));
    }
    return line;
  });
}

/** Keeps them beside the study's own history. The rubric that raters answer stays as it is. */
export function addRubrics(db: Connection, rubrics: RubricVersion[]): void {
  for (const rubric of rubrics) {
    const known = listRubrics(db);
    const line = [rubric];
    for (const { follows } of line) line.push(...known.filter(({ id }) => id === follows));
    const renumbering = renumberingOf(rubric, {
      known: [currentRubric(db), ...known],
      ancestors: line.slice(1),
      inherited: readRenumbering(db, rubric.follows ?? ''),
    });
    storeReturnedRubric(db, rubric, renumbering);
  }
  // They may give a question that is outside the study's rubric another present meaning.
  rebuildAllLabelStates(db);
}
