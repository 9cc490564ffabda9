import type { Visibility } from '../../core/contract/review.ts';
import type { Exposure } from '../../core/model/label.ts';
import type { ItemRef } from '../../db/items/items.ts';
import { type LabelKey, listAllLabelKeys } from '../../db/labels/labels.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import { Viewer } from '../access/viewer.ts';

export type NameOf = (person: Pick<LabelKey, 'rater' | 'role'>) => string;

/**
 * Sees every label, whatever the study's mode, and verdicts if they ask. All of it is recorded as
 * seen, so a rating that they make later is not blind. A log's revealing fields stay hidden.
 */
export class Reviewer extends Viewer {
  readonly visibility: Visibility;

  constructor(db: Connection, rater: string, visibility: Visibility) {
    super(db, rater);
    this.visibility = visibility;
  }

  override allows(what: Exposure): boolean {
    return what === 'labels' || (what === 'verdicts' && this.visibility.judges);
  }

  /** Anonymous raters are numbered afresh on each item, so that no habit can give one away. */
  namesOn(item: ItemRef): NameOf {
    if (!this.visibility.anonymous) return ({ rater }) => rater;
    const place = ({ rater, role }: LabelKey) =>
      `${role === 'rating' ? 0 : 1}${contentId(`${item.id}:${rater}`)}`;
    const raters = listAllLabelKeys(this.db, item.key)
      .filter(({ role }) => role !== 'adjudication')
      .sort((a, b) => (place(a) < place(b) ? -1 : 1))
      .map(({ rater }) => rater);
    const order = [...new Set(raters)];
    return ({ rater, role }) => {
      if (role !== 'adjudication') return `Rater ${order.indexOf(rater) + 1}`;
      return rater === this.rater ? 'You' : 'A reviewer';
    };
  }
}
