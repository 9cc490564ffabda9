import type { CaseCount, ReviewView } from '../../core/contract/review.ts';
import { type CaseList, isListed } from '../../core/review/cases.ts';
import { type ItemRef, itemByKey } from '../../db/items/items.ts';
import { latestReviewed } from '../../db/review/proxies.ts';
import type { Case, CaseIndex } from './case-index.ts';
import { type PageMove, turnTo } from './paging.ts';
import { viewForReview } from './review-item.ts';
import type { Reviewer } from './reviewer.ts';

function casesIn({ cases }: CaseIndex, list: CaseList): Case[] {
  return cases.filter(({ assessment }) => isListed(assessment, list));
}

function countOf(cases: Case[]): CaseCount {
  const settled = cases.filter(({ assessment }) => assessment.isSettled).length;
  return { total: cases.length, settled };
}

export function countCases(caseIndex: CaseIndex, list: CaseList): CaseCount {
  return countOf(casesIn(caseIndex, list));
}

function destination(
  { cases }: CaseIndex,
  list: CaseList,
  from: ItemRef | undefined,
  to: PageMove | 'unsettled',
): number | undefined {
  if (from && to === 'here') return from.key;
  const current = cases.findIndex(({ item }) => item === from?.key);
  const isInList = ({ assessment }: Case) => isListed(assessment, list);
  if (to !== 'unsettled') return turnTo(cases, current, to, isInList)?.item;
  const waits = (each: Case) => isInList(each) && !each.assessment.isSettled;
  return (cases.slice(current + 1).find(waits) ?? cases.slice(0, Math.max(current, 0)).find(waits))
    ?.item;
}

/** Where a move through one of the lists leaves the reviewer. */
export function viewAfter(
  reviewer: Reviewer,
  caseIndex: CaseIndex,
  list: CaseList,
  from: ItemRef | undefined,
  to: PageMove | 'unsettled',
): ReviewView {
  const { db, rater } = reviewer;
  const key = destination(caseIndex, list, from, to);
  const item = key === undefined ? undefined : itemByKey(db, key);
  const listed = casesIn(caseIndex, list);
  return {
    ...countOf(listed),
    item: item ? viewForReview(reviewer, item, caseIndex.of(item.key)) : null,
    position: listed.findIndex((each) => each.item === key) + 1 || null,
    canUndo: latestReviewed(db, rater) !== undefined,
  };
}
