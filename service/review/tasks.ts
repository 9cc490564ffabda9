/** Review's reads. They run on one thread of the pool, which keeps the study's case index. */
import { LRUCache } from 'lru-cache';
import type { CheckedParams, Result } from '../../core/contract/index.ts';
import { CASE_LISTS } from '../../core/review/cases.ts';
import { requireItem } from '../../db/items/items.ts';
import { collectExposures } from '../../db/labels/exposures.ts';
import type { StudyTask } from '../runtime/task.ts';
import { CaseIndex } from './case-index.ts';
import { countCases, viewAfter } from './case-list.ts';
import { summarizeErrors, viewError } from './judge-errors.ts';
import { Reviewer } from './reviewer.ts';

const caseIndexes = new LRUCache<string, CaseIndex>({ max: 3 });

function caseIndexOf({ db, openingId }: StudyTask): CaseIndex {
  const caseIndex = caseIndexes.get(openingId) ?? new CaseIndex(db);
  caseIndexes.set(openingId, caseIndex);
  caseIndex.refresh(db);
  return caseIndex;
}

export function countLists(_: null, task: StudyTask) {
  const caseIndex = caseIndexOf(task);
  const counts = CASE_LISTS.map((list) => [list, countCases(caseIndex, list)]);
  return Object.fromEntries(counts) as Result<'review.counts'>;
}

export function moveInList(params: CheckedParams<'review.move'>, task: StudyTask) {
  const { rater, visibility, list, item, to } = params;
  const { db } = task;
  const from = item === undefined ? undefined : requireItem(db, item);
  return collectExposures(db, () =>
    viewAfter(new Reviewer(db, rater, visibility), caseIndexOf(task), list, from, to),
  );
}

export function countErrors({ judge, question }: CheckedParams<'review.errors'>, task: StudyTask) {
  return summarizeErrors(caseIndexOf(task), judge, question);
}

export function moveInErrors(params: CheckedParams<'review.error'>, task: StudyTask) {
  return collectExposures(task.db, () => viewError(caseIndexOf(task), params));
}
