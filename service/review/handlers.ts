import type { CheckedParams, Result } from '../../core/contract/index.ts';
import type { ReviewSeat } from '../../core/contract/review.ts';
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
import { Docket } from './case-index.ts';
import { countCases, seatAfter } from './case-list.ts';
import { decide, keepSide, ownDecision, undoLatest } from './decisions.ts';
import { historyOf } from './history.ts';
import { requireJudged, summarizeErrors, viewError } from './judge-errors.ts';
import { Reviewer } from './reviewer.ts';

type Reviewing = Omit<CheckedParams<'review.move'>, 'to'>;

export function reviewHandlers(studies: OpenStudies): FeatureHandlers<'review'> {
  const dockets = new WeakMap<Connection, Docket>();

  async function studyAtWork(study: string): Promise<Connection> {
    const db = await studies.get(study);
    paceOf(db).noteCall('labeling');
    return db;
  }

  async function withDocket<Value>(
    study: string,
    access: 'read' | 'write',
    work: (docket: Docket) => Value,
  ): Promise<Value> {
    const db = await studyAtWork(study);
    const docket = dockets.get(db) ?? new Docket(db);
    // If the commit fails, the docket may have read what was rolled back, so it is not kept.
    dockets.delete(db);
    const value = db[access](() => {
      docket.refresh();
      return work(docket);
    });
    dockets.set(db, docket);
    return value;
  }

  /** One commit holds the change, and its answer holds the next screen. */
  function change(
    { study, rater, sight, list }: Reviewing,
    work: (reviewer: Reviewer, docket: Docket) => ItemRef,
    then: 'stay' | 'move on if settled' = 'stay',
  ): Promise<ReviewSeat> {
    return withDocket(study, 'write', (docket) => {
      const reviewer = new Reviewer(docket.db, rater, sight);
      const item = work(reviewer, docket);
      const wasSettled = docket.of(item.key).isSettled;
      docket.refresh();
      const movesOn = then !== 'stay' && !wasSettled && docket.of(item.key).isSettled;
      return seatAfter(reviewer, docket, list, item, movesOn ? 'unsettled' : 'here');
    });
  }

  const ifNamed = (db: Connection, id?: string) =>
    id === undefined ? undefined : requireItem(db, id);

  return {
    'review.counts': ({ study }) =>
      withDocket(study, 'read', (docket) => {
        const counts = CASE_LISTS.map((list) => [list, countCases(docket, list)]);
        return Object.fromEntries(counts) as Result<'review.counts'>;
      }),
    'review.move': ({ study, rater, sight, list, item, to }) =>
      withDocket(study, 'write', (docket) => {
        const reviewer = new Reviewer(docket.db, rater, sight);
        return seatAfter(reviewer, docket, list, ifNamed(docket.db, item), to);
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
        (reviewer, docket) => {
          const item = requireItem(reviewer.db, call.item);
          decide(reviewer, item, docket.of(item.key).questions, call);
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
      withDocket(call.study, 'read', (docket) =>
        summarizeErrors(docket, call.judge, call.question),
      ),
    'review.error': (call) => withDocket(call.study, 'write', (docket) => viewError(docket, call)),
    'review.tagError': (call) =>
      withDocket(call.study, 'write', (docket) => {
        const { db } = docket;
        setCause(db, requireItem(db, call.item).key, requireJudged(docket, call).ref, call);
        return null;
      }),
    'review.history': async ({ study, rater, item: id, reveal, sight }) => {
      const db = await studyAtWork(study);
      return db.write(() => {
        const item = requireItem(db, id);
        if (!sight) return historyOf(new Viewer(db, rater, reveal), item, (each) => each.rater);
        const reviewer = new Reviewer(db, rater, sight);
        return historyOf(reviewer, item, reviewer.namesOn(item));
      });
    },
  };
}
