import type { Seat } from '../../core/contract/labels.ts';
import { findItem } from '../../db/items/items.ts';
import { discardDraft, saveDraft } from '../../db/labels/drafts.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { paceOf } from '../runtime/pace.ts';
import { type OnItem, skip, submit, undo, voidAsSlip } from './actions.ts';
import { Desk } from './rater-queue.ts';

function onItem(desk: Desk, id: string, view: string | undefined): OnItem {
  const item = desk.withTranscript(id);
  return { item, holder: desk.holderOf(item, view), view };
}

export function labelingHandlers(studies: OpenStudies): FeatureHandlers<'label'> {
  async function studyAtWork(study: string) {
    const db = await studies.get(study);
    paceOf(db).noteCall('labeling');
    return db;
  }

  /** One commit holds the change and the move, and its answer holds the next screen. */
  async function atDesk(
    { study, rater }: { study: string; rater: string },
    work: (desk: Desk) => void,
  ): Promise<Seat> {
    const db = await studyAtWork(study);
    return db.write(() => {
      const desk = new Desk(db, rater);
      work(desk);
      return desk.view();
    });
  }

  return {
    'label.seat': (call) => atDesk(call, () => {}),
    'label.move': (call) => atDesk(call, (desk) => desk.move(call.to)),
    'label.hasItem': async ({ study, item }) =>
      findItem(await studies.get(study), item) !== undefined,
    'label.saveDraft': async ({ study, rater, item, view, content, activeMs }) => {
      const db = await studyAtWork(study);
      saveDraft(db, onItem(new Desk(db, rater), item, view).holder, { content, activeMs });
      return null;
    },
    'label.discardDraft': ({ item, view, ...call }) =>
      atDesk(call, (desk) => discardDraft(desk.viewer.db, onItem(desk, item, view).holder)),
    'label.submit': ({ item, view, ...call }) =>
      atDesk(call, (desk) => submit(desk, onItem(desk, item, view), call)),
    'label.skip': ({ item, view, ...call }) =>
      atDesk(call, (desk) => skip(desk, onItem(desk, item, view))),
    'label.void': ({ item, view, reason, ...call }) =>
      atDesk(call, (desk) => voidAsSlip(desk, onItem(desk, item, view), reason)),
    'label.undo': ({ item, view, ...call }) =>
      atDesk(call, (desk) => undo(desk, item === undefined ? undefined : onItem(desk, item, view))),
  };
}
