import { randomUUID } from 'node:crypto';
import { EMPTY_LABEL, type LabelEvent } from '../../core/model/label.ts';
import { contentOf } from '../../core/model/label-state.ts';
import type { Question } from '../../core/model/rubric.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { type ItemRef, itemByKey } from '../../db/items/items.ts';
import { discardDraft, type LabelDraft, readDraft, saveDraft } from '../../db/labels/drafts.ts';
import { readExposures } from '../../db/labels/exposures.ts';
import {
  appendEvent,
  type LabelKey,
  listLabelKeys,
  readLabelState,
} from '../../db/labels/labels.ts';
import { latestReviewed, listProxies, recordProxy } from '../../db/review/proxies.ts';
import { currentRubric, storeRubric } from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { checkedLabel } from '../labels/checked-label.ts';
import type { Reviewer } from './reviewer.ts';

export function ownDecision(rater: string, { key }: ItemRef): LabelKey {
  return { item: key, rater, role: 'adjudication' };
}

/** Appends an event that supersedes the others under its key, and returns its id. */
function append(
  { db, rater: reviewer }: Reviewer,
  labelKey: LabelKey,
  fields: Pick<LabelEvent, 'action'> & Partial<LabelEvent>,
  decision: string | null = null,
): string {
  const { item, rater, role } = labelKey;
  const id = randomUUID();
  appendEvent(db, item, {
    ...EMPTY_LABEL,
    rubric: storeRubric(db, currentRubric(db)),
    // Reports take a decision that saw no label for an imported one, even if the label was its own.
    shown: [...new Set(['labels' as const, ...readExposures(db, item, reviewer)])].sort(),
    queue: null,
    activeMs: null,
    supersedes: readLabelState(db, labelKey).heads,
    ...fields,
    ...{ id, rater, role },
  });
  if (rater !== reviewer || role !== 'adjudication') {
    recordProxy(db, labelKey, id, { reviewer, decision });
  }
  return id;
}

/** Each person who has a decision in force on the item, with its events. */
export function listDecisions(db: Connection, { key }: ItemRef) {
  return listLabelKeys(db, key)
    .filter(({ role }) => role === 'adjudication')
    .map((labelKey) => ({ labelKey, current: readLabelState(db, labelKey).current }))
    .filter(({ current }) => current.length > 0);
}

/** Withdraws the decisions that the reviewer had seen, and no other. No rating is touched. */
export function decide(
  reviewer: Reviewer,
  item: ItemRef,
  asked: Question[],
  { content, activeMs, replaces }: LabelDraft & { replaces?: string[] },
): void {
  const { db, rater } = reviewer;
  const note = content.note.trim();
  if (note === '') {
    throw new ConcordError('invalid-request', 'The decision was not saved: it needs a reason.');
  }
  const decisions = listDecisions(db, item);
  const deciders = decisions.filter(({ labelKey, current }) =>
    replaces ? current.every(({ id }) => replaces.includes(id)) : labelKey.rater === rater,
  );
  const isOwnUnseen = decisions.some(
    (each) => each.labelKey.rater === rater && !deciders.includes(each),
  );
  const replaced = deciders.flatMap(({ current }) => current);
  const label = checkedLabel(db, item, content, contentOf(replaced).answers, asked);

  reviewer.recordInferable([item], ['labels']);
  const own = ownDecision(rater, item);
  const decision = append(reviewer, own, {
    ...label,
    ...{ action: 'label', note, flagged: false, activeMs },
    // It counts wherever the decisions before it did.
    queue: decisions.flatMap(({ current }) => current).find(({ queue }) => queue)?.queue ?? null,
    // One made under the same name in another window is someone's work too.
    ...(isOwnUnseen && { supersedes: [] }),
  });
  discardDraft(db, own);
  for (const { labelKey } of deciders) {
    if (labelKey.rater !== rater) append(reviewer, labelKey, { action: 'skip' }, decision);
  }
}

/** The side that is kept counts as it was made: blind if it was, and for the queue that served it. */
export function keepSide(reviewer: Reviewer, item: ItemRef, event: string): void {
  for (const labelKey of listLabelKeys(reviewer.db, item.key)) {
    const { state, current } = readLabelState(reviewer.db, labelKey);
    const side = current.find(({ id, action }) => id === event && action === 'label');
    if (!side || state !== 'conflict' || labelKey.role !== 'rating') continue;
    const { rubric, shown, queue } = side;
    reviewer.recordInferable([item], ['labels']);
    append(reviewer, labelKey, { ...contentOf([side]), action: 'label', rubric, shown, queue });
    return;
  }
  throw new ConcordError('not-found', 'That label is no longer in conflict with another.');
}

/** Returns the item that it changed. A decision that leaves the form empty comes back as a draft. */
export function undoLatest(reviewer: Reviewer, on: ItemRef | undefined): ItemRef {
  const { db, rater } = reviewer;
  const labelKey = latestReviewed(db, rater, on?.key);
  const item = labelKey && itemByKey(db, labelKey.item);
  const [undone] = labelKey ? readLabelState(db, labelKey).current : [];
  if (!labelKey || !item || !undone)
    throw new ConcordError('not-found', 'There is nothing to undo.');
  if (labelKey.role === 'rating') {
    // Only an event that is as blind as the kept label can take it back out of the figures.
    append(reviewer, labelKey, { action: 'undo', shown: undone.shown });
    return item;
  }

  append(reviewer, labelKey, { action: 'undo' });
  for (const withdrawn of listProxies(db, item.key)) {
    if (withdrawn.decision === undone.id && readLabelState(db, withdrawn).state === 'open') {
      append(reviewer, withdrawn, { action: 'undo' });
    }
  }
  if (readLabelState(db, labelKey).state === 'open' && !readDraft(db, labelKey)) {
    saveDraft(db, labelKey, { content: contentOf([undone]), activeMs: undone.activeMs ?? 0 });
  }
  return item;
}
