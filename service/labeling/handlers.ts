import type { Seat } from '../../core/contract/labeling.ts';
import { discardDraft, saveDraft } from '../../db/drafts.ts';
import type { FeatureHandlers } from '../dispatcher.ts';
import { paceOf } from '../pace.ts';
import type { OpenStudies } from '../study/open-studies.ts';
import { skip, submit, undo } from './actions.ts';
import { Desk } from './desk.ts';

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
    'label.saveDraft': async ({ study, rater, item, content, activeMs }) => {
      const db = await studyAtWork(study);
      const desk = new Desk(db, rater);
      saveDraft(db, desk.holderOf(desk.withTranscript(item)), { content, activeMs });
      return null;
    },
    'label.discardDraft': (call) =>
      atDesk(call, (desk) =>
        discardDraft(desk.viewer.db, desk.holderOf(desk.withTranscript(call.item))),
      ),
    'label.submit': (call) =>
      atDesk(call, (desk) =>
        submit(desk, desk.withTranscript(call.item), call.content, call.activeMs),
      ),
    'label.skip': (call) => atDesk(call, (desk) => skip(desk, desk.withTranscript(call.item))),
    'label.undo': (call) => atDesk(call, undo),
  };
}
