import { readRealNames } from '../../db/items/runs.ts';
import type { Catalog } from './catalog.ts';

/** By the coded names that blind raters see, and that filters and saved views hold. */
export function realNamesIn(catalog: Catalog): Map<string, string> {
  return catalog.remember(['real run names'], [], () => readRealNames(catalog.db));
}
