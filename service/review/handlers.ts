import type { CheckedParams, Result } from '../../core/contract/index.ts';
import type { ReviewView } from '../../core/contract/review.ts';
import { CASE_LISTS } from '../../core/review/cases.ts';
import { type ItemRef, requireItem } from '../../db/items/items.ts';
import { discardDraft, saveDraft } from '../../db/labels/drafts.ts';
import { setCause } from '../../db/review/causes.ts';
import { storeReopening } from '../../db/review/reopenings.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { Viewer } from '../access/viewer.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { paceOf } from '../runtime/pace.ts';
import { CaseIndex } from './case-index.ts';
import { countCases, viewAfter } from './case-list.ts';
import { decide, keepSide, ownDecision, undoLatest } from './decisions.ts';
import { historyOf } from './history.ts';
import { requireJudged, summarizeErrors, viewError } from './judge-errors.ts';
import { Reviewer } from './reviewer.ts';

type Reviewing = Omit<CheckedParams<'review.move'>, 'to'>;

const caseIndexes = new WeakMap<Connection, CaseIndex>();

function withCaseIndex<Value>(
  db: Connection,
  access: 'read' | 'write',
  work: (caseIndex: CaseIndex) => Value,
): Value {
  paceOf(db).noteCall('labeling');
  const caseIndex = caseIndexes.get(db) ?? new CaseIndex(db);
  // If the commit fails, the index may have read what was rolled back, so it is not kept.
  caseIndexes.delete(db);
  const value = db[access](() => {
    caseIndex.refresh();
    return work(caseIndex);
  });
  caseIndexes.set(db, caseIndex);
  return value;
}

/** One commit holds the change, and its answer holds the next screen. */
function change(
  db: Connection,
  { rater, visibility, list }: Reviewing,
  work: (reviewer: Reviewer, caseIndex: CaseIndex) => ItemRef,
  then: 'stay' | 'move on if settled' = 'stay',
): ReviewView {
  return withCaseIndex(db, 'write', (caseIndex) => {
    const reviewer = new Reviewer(db, rater, visibility);
    const item = work(reviewer, caseIndex);
    const wasSettled = caseIndex.of(item.key).isSettled;
    caseIndex.refresh();
    const movesOn = then !== 'stay' && !wasSettled && caseIndex.of(item.key).isSettled;
    return viewAfter(reviewer, caseIndex, list, item, movesOn ? 'unsettled' : 'here');
  });
}

const ifNamed = (db: Connection, id?: string) =>
  id === undefined ? undefined : requireItem(db, id);

export const reviewHandlers: FeatureHandlers<'review'> = {
  'review.counts': (_, { db }) =>
    withCaseIndex(db, 'read', (caseIndex) => {
      const counts = CASE_LISTS.map((list) => [list, countCases(caseIndex, list)]);
      return Object.fromEntries(counts) as Result<'review.counts'>;
    }),
  'review.move': ({ rater, visibility, list, item, to }, { db }) =>
    withCaseIndex(db, 'write', (caseIndex) => {
      const reviewer = new Reviewer(db, rater, visibility);
      return viewAfter(reviewer, caseIndex, list, ifNamed(db, item), to);
    }),
  'review.saveDraft': ({ rater, item, content, activeMs }, { db }) => {
    paceOf(db).noteCall('labeling');
    saveDraft(db, ownDecision(rater, requireItem(db, item)), { content, activeMs });
    return null;
  },
  'review.discardDraft': (call, { db }) =>
    change(db, call, ({ rater }) => {
      const item = requireItem(db, call.item);
      discardDraft(db, ownDecision(rater, item));
      return item;
    }),
  'review.decide': (call, { db }) =>
    change(
      db,
      call,
      (reviewer, caseIndex) => {
        const item = requireItem(db, call.item);
        decide(reviewer, item, caseIndex.of(item.key).questions, call);
        return item;
      },
      'move on if settled',
    ),
  'review.keep': (call, { db }) =>
    change(db, call, (reviewer) => {
      const item = requireItem(db, call.item);
      keepSide(reviewer, item, call.column);
      return item;
    }),
  'review.undo': (call, { db }) =>
    change(db, call, (reviewer) => undoLatest(reviewer, ifNamed(db, call.item))),
  'review.reopen': ({ rater, item, reason }, { db }) => {
    paceOf(db).noteCall('labeling');
    storeReopening(db, requireItem(db, item).key, rater, reason);
    return null;
  },
  'review.errors': (call, { db }) =>
    withCaseIndex(db, 'read', (caseIndex) => summarizeErrors(caseIndex, call.judge, call.question)),
  'review.error': (call, { db }) =>
    withCaseIndex(db, 'write', (caseIndex) => viewError(caseIndex, call)),
  'review.tagError': (call, { db }) =>
    withCaseIndex(db, 'write', (caseIndex) => {
      setCause(db, requireItem(db, call.item).key, requireJudged(caseIndex, call).ref, call);
      return null;
    }),
  'review.history': ({ rater, item: id, reveal, visibility }, { db }) => {
    paceOf(db).noteCall('labeling');
    return db.write(() => {
      const item = requireItem(db, id);
      if (!visibility) return historyOf(new Viewer(db, rater, reveal), item, (each) => each.rater);
      const reviewer = new Reviewer(db, rater, visibility);
      return historyOf(reviewer, item, reviewer.namesOn(item));
    });
  },
};
