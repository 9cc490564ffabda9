import { fieldId } from '../../core/contract/library.ts';
import type { Exposure } from '../../core/model/label.ts';
import { type Discovery, UNSURE_WITHIN } from '../../core/sampling/design.ts';
import type { ListedItem } from '../../db/library/library.ts';
import type { Catalog } from '../query/catalog.ts';
import { mainQuestion } from './main-question.ts';
import { fieldsOf, verdictFields } from './strata.ts';

/** What someone learns of an item from knowing that it was found in this way. */
export function toldBy(discovery: Discovery): Exposure[] {
  return discovery === 'raters-split' ? ['labels'] : ['verdicts'];
}

/** Whether an item belongs in the discovery queue, by the same rules as the Library's filters. */
export function discoveryTest(
  catalog: Catalog,
  discovery: Discovery,
): (item: ListedItem) => boolean {
  if (discovery === 'judge-unsure') {
    const question = mainQuestion(catalog.db);
    const chances =
      question.type === 'binary'
        ? verdictFields(catalog).flatMap((field) => field.ranks?.() ?? [])
        : [];
    return (item) => chances.some((of) => Math.abs((of.at(item.key) ?? 0) - 0.5) <= UNSURE_WITHIN);
  }
  const id = fieldId.answer('finding', mainQuestion(catalog.db).id);
  const findings = fieldsOf(catalog)
    .find((field) => field.id === id)
    ?.values();
  const wanted = discovery === 'raters-split' ? 'raters-disagree' : discovery;
  return (item) => findings?.at(item.key).includes(wanted) ?? false;
}
