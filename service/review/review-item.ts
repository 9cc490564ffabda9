import type { LabelColumn, ReviewItem } from '../../core/contract/review.ts';
import type { Answer, LabelEvent, Role } from '../../core/model/label.ts';
import { contentOf, type LabelState } from '../../core/model/label-state.ts';
import type { Assessment } from '../../core/review/cases.ts';
import type { ItemRef } from '../../db/items/items.ts';
import { listAllLabelKeys, readLabelState } from '../../db/labels/labels.ts';
import { latestReviewed } from '../../db/review/proxies.ts';
import { listReopenings } from '../../db/review/reopenings.ts';
import { listGold } from '../../db/sampling/gold.ts';
import { viewItem } from '../library/item-view.ts';
import { listDecisions } from './decisions.ts';
import type { Reviewer } from './reviewer.ts';

type Column = Omit<LabelColumn, 'name' | 'role'>;

function sideOf(event: LabelEvent): Column {
  const isBlind = event.shown.length === 0;
  return { ...contentOf([event]), id: event.id, inConflict: true, isBlind, revisions: [] };
}

function columnsOf({ state, current, ratings, heads }: LabelState): Column[] {
  if (state === 'conflict') return current.filter(({ action }) => action === 'label').map(sideOf);
  const content = contentOf(current);
  if (ratings.length === 0 && !content.flagged) return [];
  const answers: Answer[] = [];
  const revisions: Answer[] = [];
  for (const { question, step, status, value, revised } of ratings) {
    const place = { question, step: step ?? undefined };
    if (status !== 'conflict') answers.push({ ...place, value });
    if (revised !== undefined && revised !== null) revisions.push({ ...place, value: revised });
  }
  const isBlind = ratings.every(({ shown }) => shown.length === 0);
  return [{ ...content, answers, revisions, id: heads.join(), inConflict: false, isBlind }];
}

const LAST: Record<Role, number> = { rating: 0, repeat: 1, practice: 1, adjudication: 2 };

function listColumns(reviewer: Reviewer, item: ItemRef): LabelColumn[] {
  const nameOf = reviewer.namesOn(item);
  return listAllLabelKeys(reviewer.db, item.key)
    .flatMap((labelKey) => {
      const { rater, role } = labelKey;
      // The reviewer's own decision is in the form.
      const isInForm = rater === reviewer.rater && role === 'adjudication';
      return columnsOf(readLabelState(reviewer.db, labelKey))
        .filter(({ inConflict }) => inConflict || !isInForm)
        .filter(({ flagged }) => flagged || role === 'rating' || role === 'adjudication')
        .map((column) => ({ ...column, role, name: nameOf(labelKey) }));
    })
    .sort(
      (a, b) =>
        LAST[a.role] - LAST[b.role] || a.name.localeCompare(b.name, 'en', { numeric: true }),
    );
}

export function viewForReview(
  reviewer: Reviewer,
  item: ItemRef,
  { questions, tallies, kinds, isSettled, isOutdated, doubt }: Assessment,
): ReviewItem {
  const { db, rater, visibility } = reviewer;
  reviewer.recordInferable([item], ['labels']);
  const [gold] =
    reviewer.show('labels', item.key, reviewer.labelState(item.key), () =>
      listGold(db, [item.key]),
    ) ?? [];
  const view = viewItem(reviewer, item, 'label', 'adjudication');
  const earlier = isSettled ? null : view.own.label;
  return {
    ...view,
    own: earlier ? { ...view.own, label: { ...earlier, note: '' } } : view.own,
    earlierReason: earlier?.note || null,
    decisions: listDecisions(db, item).flatMap(({ current }) => current.map(({ id }) => id)),
    gold: gold ? { use: gold.use, answers: gold.content.answers } : null,
    ...{ questions, tallies, kinds, isSettled, isOutdated, doubt },
    judges: visibility.judges ? view.judges : [],
    columns: listColumns(reviewer, item),
    reopenedFor: listReopenings(db, item.key).findLast(({ isOpen }) => isOpen)?.reason ?? null,
    canUndo: latestReviewed(db, rater, item.key) !== undefined,
  };
}
