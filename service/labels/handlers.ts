import type { QueueView } from '../../core/contract/labels.ts';
import { findItem } from '../../db/items/items.ts';
import { discardDraft, saveDraft } from '../../db/labels/drafts.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { paceOf } from '../runtime/pace.ts';
import { type OnItem, skip, submit, undo, voidAsSlip } from './actions.ts';
import { RaterQueue } from './rater-queue.ts';

function onItem(raterQueue: RaterQueue, id: string, view: string | undefined): OnItem {
  const item = raterQueue.withTranscript(id);
  return { item, labelKey: raterQueue.labelKeyOf(item, view), view };
}

export function labelingHandlers(studies: OpenStudies): FeatureHandlers<'label'> {
  async function studyAtWork(study: string) {
    const db = await studies.get(study);
    paceOf(db).noteCall('labeling');
    return db;
  }

  /** One commit holds the change and the move, and its answer holds the next screen. */
  async function withRaterQueue(
    { study, rater }: { study: string; rater: string },
    work: (raterQueue: RaterQueue) => void,
  ): Promise<QueueView> {
    const db = await studyAtWork(study);
    return db.write(() => {
      const raterQueue = new RaterQueue(db, rater);
      work(raterQueue);
      return raterQueue.view();
    });
  }

  return {
    'label.current': (call) => withRaterQueue(call, () => {}),
    'label.move': (call) => withRaterQueue(call, (raterQueue) => raterQueue.move(call.to)),
    'label.hasItem': async ({ study, item }) =>
      findItem(await studies.get(study), item) !== undefined,
    'label.saveDraft': async ({ study, rater, item, view, content, activeMs }) => {
      const db = await studyAtWork(study);
      saveDraft(db, onItem(new RaterQueue(db, rater), item, view).labelKey, { content, activeMs });
      return null;
    },
    'label.discardDraft': ({ item, view, ...call }) =>
      withRaterQueue(call, (raterQueue) =>
        discardDraft(raterQueue.viewer.db, onItem(raterQueue, item, view).labelKey),
      ),
    'label.submit': ({ item, view, ...call }) =>
      withRaterQueue(call, (raterQueue) =>
        submit(raterQueue, onItem(raterQueue, item, view), call),
      ),
    'label.skip': ({ item, view, ...call }) =>
      withRaterQueue(call, (raterQueue) => skip(raterQueue, onItem(raterQueue, item, view))),
    'label.void': ({ item, view, reason, ...call }) =>
      withRaterQueue(call, (raterQueue) =>
        voidAsSlip(raterQueue, onItem(raterQueue, item, view), reason),
      ),
    'label.undo': ({ item, view, ...call }) =>
      withRaterQueue(call, (raterQueue) =>
        undo(raterQueue, item === undefined ? undefined : onItem(raterQueue, item, view)),
      ),
  };
}
