import { fieldId } from '../../core/contract/library.ts';
import { ConcordError } from '../../core/errors.ts';
import { compareNames } from '../../core/report/population.ts';
import type { Question } from '../../core/rubric.ts';
import type { ListedItem } from '../../db/library.ts';
import { currentRubric } from '../../db/rubrics.ts';
import { listJudges } from '../../db/verdicts.ts';
import type { Catalog } from '../library/catalog.ts';
import { type Field, nameOf } from '../library/field.ts';
import { listFields } from '../library/fields.ts';

/** The Library's fields, as they are for someone who has labelled nothing. */
export function fieldsOf(catalog: Catalog): Field[] {
  return listFields(catalog, '');
}

/** Plans go by the rubric's first question. */
export function mainQuestion({ db }: Catalog): Question {
  const [question] = currentRubric(db).questions;
  if (!question) throw new Error('the rubric has no question');
  return question;
}

export function verdictFields(catalog: Catalog): Field[] {
  const ids = listJudges(catalog.db).map(({ name }) =>
    fieldId.judge('judge', name, mainQuestion(catalog).id),
  );
  return fieldsOf(catalog).filter(({ id }) => ids.includes(id));
}

/** What a sample can be stratified by: things that are known before anyone labels. */
export function strataFields(catalog: Catalog): Field[] {
  const fromLog = [fieldId.metadata(''), fieldId.revealing('')];
  const fields = fieldsOf(catalog);
  return [
    ...fields.filter(({ id }) => id === 'run'),
    ...verdictFields(catalog),
    ...fields.filter(({ id }) => fromLog.some((prefix) => id.startsWith(prefix))),
  ];
}

export function requireStrataField(catalog: Catalog, spelling: string): Field {
  const fields = strataFields(catalog);
  const fold = (name: string) => name.replaceAll('_', ' ').toLowerCase();
  const field =
    fields.find(({ id }) => id === spelling) ??
    fields.find(({ name }) => fold(name) === fold(spelling));
  if (field) return field;
  const names = [...new Set(fields.map(({ name }) => name))].join(', ');
  throw new ConcordError(
    'not-found',
    `The study has nothing to stratify by called “${spelling}”. It has: ${names}.`,
  );
}

/** Every item is in exactly one: a missing value is a stratum, and so is each set of several. */
export function stratify(items: ListedItem[], fields: Field[]): [string, ListedItem[]][] {
  const readers = fields.map((field) => {
    const valuesOf = field.values();
    const none = field.tells.includes('verdicts') ? 'No verdict' : 'Not given';
    return (item: ListedItem) =>
      valuesOf(item)
        .map((value) => nameOf(field, value))
        .sort()
        .join(' + ') || none;
  });
  const strata = Map.groupBy(items, (item) => readers.map((read) => read(item)).join(' · '));
  return [...strata].sort(([a], [b]) => compareNames(a, b));
}
