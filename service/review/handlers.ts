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
import type { OpenStudies } from '../runtime/open-studies.ts';
import { paceOf } from '../runtime/pace.ts';
import { CaseIndex } from './case-index.ts';
import { countCases, viewAfter } from './case-list.ts';
import { decide, keepSide, ownDecision, undoLatest } from './decisions.ts';
import { historyOf } from './history.ts';
import { requireJudged, summarizeErrors, viewError } from './judge-errors.ts';
import { Reviewer } from './reviewer.ts';

type Reviewing = Omit<CheckedParams<'review.move'>, 'to'>;

export function reviewHandlers(studies: OpenStudies): FeatureHandlers<'review'> {
  const caseIndexes = new WeakMap<Connection, CaseIndex>();

  async function studyAtWork(study: string): Promise<Connection> {
    const db = await studies.get(study);
    paceOf(db).noteCall('labeling');
    return db;
  }

  async function withCaseIndex<Value>(
    study: string,
    access: 'read' | 'write',
    work: (caseIndex: CaseIndex) => Value,
  ): Promise<Value> {
    const db = await studyAtWork(study);
    const caseIndex = caseIndexes.get(db) ?? new CaseIndex(db);
    // If the commit fails, the docket may have read what was rolled back, so it is not kept.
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
    { study, rater, visibility, list }: Reviewing,
    work: (reviewer: Reviewer, caseIndex: CaseIndex) => ItemRef,
    then: 'stay' | 'move on if settled' = 'stay',
  ): Promise<ReviewView> {
    return withCaseIndex(study, 'write', (caseIndex) => {
      const reviewer = new Reviewer(caseIndex.db, rater, visibility);
      const item = work(reviewer, caseIndex);
      const wasSettled = caseIndex.of(item.key).isSettled;
      caseIndex.refresh();
      const movesOn = then !== 'stay' && !wasSettled && caseIndex.of(item.key).isSettled;
      return viewAfter(reviewer, caseIndex, list, item, movesOn ? 'unsettled' : 'here');
    });
  }

  const ifNamed = (db: Connection, id?: string) =>
    id === undefined ? undefined : requireItem(db, id);

  return {
    'review.counts': ({ study }) =>
      withCaseIndex(study, 'read', (caseIndex) => {
        const counts = CASE_LISTS.map((list) => [list, countCases(caseIndex, list)]);
        return Object.fromEntries(counts) as Result<'review.counts'>;
      }),
    'review.move': ({ study, rater, visibility, list, item, to }) =>
      withCaseIndex(study, 'write', (caseIndex) => {
        const reviewer = new Reviewer(caseIndex.db, rater, visibility);
        return viewAfter(reviewer, caseIndex, list, ifNamed(caseIndex.db, item), to);
      }),
    'review.saveDraft': async ({ study, rater, item, content, activeMs }) => {
      const db = await studyAtWork(study);
      saveDraft(db, ownDecision(rater, requireItem(db, item)), { content, activeMs });
      return null;
    },
    'review.discardDraft': (call) =>
      change(call, ({ db, rater }) => {
        const item = requireItem(db, call.item);
        discardDraft(db, ownDecision(rater, item));
        return item;
      }),
    'review.decide': (call) =>
      change(
        call,
        (reviewer, caseIndex) => {
          const item = requireItem(reviewer.db, call.item);
          decide(reviewer, item, caseIndex.of(item.key).questions, call);
          return item;
        },
        'move on if settled',
      ),
    'review.keep': (call) =>
      change(call, (reviewer) => {
        const item = requireItem(reviewer.db, call.item);
        keepSide(reviewer, item, call.column);
        return item;
      }),
    'review.undo': (call) =>
      change(call, (reviewer) => undoLatest(reviewer, ifNamed(reviewer.db, call.item))),
    'review.reopen': async ({ study, rater, item, reason }) => {
      const db = await studyAtWork(study);
      storeReopening(db, requireItem(db, item).key, rater, reason);
      return null;
    },
    'review.errors': (call) =>
      withCaseIndex(call.study, 'read', (caseIndex) =>
        summarizeErrors(caseIndex, call.judge, call.question),
      ),
    'review.error': (call) =>
      withCaseIndex(call.study, 'write', (caseIndex) => viewError(caseIndex, call)),
    'review.tagError': (call) =>
      withCaseIndex(call.study, 'write', (caseIndex) => {
        const { db } = caseIndex;
        setCause(db, requireItem(db, call.item).key, requireJudged(caseIndex, call).ref, call);
        return null;
      }),
    'review.history': async ({ study, rater, item: id, reveal, visibility }) => {
      const db = await studyAtWork(study);
      return db.write(() => {
        const item = requireItem(db, id);
        if (!visibility)
          return historyOf(new Viewer(db, rater, reveal), item, (each) => each.rater);
        const reviewer = new Reviewer(db, rater, visibility);
        return historyOf(reviewer, item, reviewer.namesOn(item));
      });
    },
  };
}
