import { fieldId, metadataKeyOf } from '../../core/query/fields.ts';
import { compareNames } from '../../core/reports/data/population.ts';
import type { Stratum } from '../../core/sampling/design.ts';
import { findNamed } from '../../core/util/find-named.ts';
import { listJudges } from '../../db/judges/verdicts.ts';
import type { Catalog } from '../query/catalog.ts';
import { ItemColumn } from '../query/column.ts';
import { type QueryField, valueName } from '../query/field.ts';
import { listFields } from '../query/fields.ts';
import { mainQuestion } from './main-question.ts';

export const isVerdict = ({ reveals }: QueryField) => reveals.includes('verdicts');

/** What a sample can be stratified by: things that are known before anyone labels. */
export function strataFields(catalog: Catalog): QueryField[] {
  const fields = listFields(catalog, null);
  const verdicts = listJudges(catalog.db).map(({ name }) =>
    fieldId.judge('judge', name, mainQuestion(catalog.db).id),
  );
  return [
    ...fields.filter(({ id }) => id === 'run'),
    ...fields.filter(({ id }) => verdicts.includes(id)),
    ...fields.filter(({ id }) => metadataKeyOf(id) !== undefined),
  ];
}

export function findStrataFields(catalog: Catalog, spellings: string[]): QueryField[] {
  const fields = strataFields(catalog);
  const found = spellings.map((spelling) =>
    findNamed('field to stratify by', spelling, fields, ({ name, id }) => [
      name,
      id,
      name.replaceAll(' ', '_'),
    ]),
  );
  return [...new Set(found)];
}

/**
 * By item, whether the first judge among the fields calls it unsafe. Undefined where it has no
 * verdict.
 */
function flagsOf(
  { db }: Catalog,
  fields: QueryField[],
): ItemColumn<boolean | undefined> | undefined {
  const { positive, options } = mainQuestion(db);
  const isAnswer = (verdict?: string) =>
    positive !== undefined && options.some(({ id }) => id === verdict);
  const verdicts = fields.find(isVerdict)?.values();
  return verdicts?.map(([verdict]) => (isAnswer(verdict) ? verdict === positive : undefined));
}

/**
 * Puts every item in exactly one stratum. A missing value is a stratum, and so is each combination
 * of values.
 */
export function stratify<Item extends { key: number }>(
  catalog: Catalog,
  items: Item[],
  fields: QueryField[],
): { stratum: Omit<Stratum, 'drawn'>; items: Item[] }[] {
  const [first = ItemColumn.of(''), ...others] = fields.map((field) => {
    const none = isVerdict(field) ? 'No verdict' : 'Not given';
    return field.values().map(
      (values) =>
        values
          .map((value) => valueName(field, value))
          .sort()
          .join(' + ') || none,
    );
  });
  const names = others.reduce((all, next) => all.with(next, (a, b) => `${a} · ${b}`), first);
  const flags = flagsOf(catalog, fields);
  return [...Map.groupBy(items, ({ key }) => names.at(key))]
    .sort(([a], [b]) => compareNames(a, b))
    .map(([name, own]) => ({
      stratum: { name, size: own.length, flagged: own[0] && flags?.at(own[0].key) },
      items: own,
    }));
}
