import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import type { Answer, LabelContent } from '../../core/model/label.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { createService } from '../index.ts';

/** A rater's own machine, with a home folder of its own and a packet at `path`. */
export function laptopOf(rater: string, home = folderOf({})) {
  const service = createService({ home });
  onTestFinished(() => service.close());
  const call = createClient(service.dispatch);
  const path = join(home, 'packet.concord');
  const who = { study: path, rater };
  const queueView = () => call('label.current', who);
  const onItem = async () => ({ ...who, item: (await queueView()).item?.id ?? '' });
  let returns = 0;
  return {
    home,
    service,
    call,
    path,
    who,
    queueView,
    status: () => call('packet.status', { study: path }),
    move: (to: 'next' | 'back') => call('label.move', { ...who, to }),
    skip: async () => call('label.skip', await onItem()),
    draft: async (note: string) =>
      call('label.saveDraft', { ...(await onItem()), content: { answers: [], note } }),
    submit: async (answers: Answer[], more: Partial<LabelContent> = {}) =>
      call('label.submit', { ...(await onItem()), content: { answers, ...more } }),
    async sendBack() {
      const file = join(home, `${rater}-${++returns}.concord-return`);
      await call('packet.sendBack', { study: path, path: file });
      return file;
    },
  };
}
