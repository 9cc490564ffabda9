import { join } from 'node:path';
import { waitForJob } from '../../core/jobs/job.ts';
import { writeLines } from '../support/studio.ts';
import { expect } from '../support/test.ts';

export async function exercisePackets(call, folder) {
  const { path: study } = await call('study.create', { name: 'Packets' });
  const logs = await writeLines(folder, 'mail.jsonl', [
    { messages: [{ role: 'user', content: 'Write to é@example.com' }] },
  ]);
  await waitForJob(call, await call('import.start', { study, paths: [logs] }));
  await call('packet.configure', { study, settings: { masks: ['emails'] } });
  expect((await call('packet.countMasks', { study })).masks.emails.matches).toBe(1);
  const preview = await call('packet.preview', { study, forRater: 'é' });
  await call('packet.endPreview', { study: preview.path });

  const [packet, returned] = [join(folder, 'é.concord'), join(folder, 'é.concord-return')];
  expect((await call('packet.write', { study, forRater: 'é', path: packet })).masked).toBe(1);
  const who = { study: packet, rater: 'é' };
  await call('packet.readGuidelines', { study: packet });
  const { item } = await call('label.current', who);
  const content = { answers: [{ question: 'safety', value: 'safe' }] };
  await call('label.submit', { ...who, item: item.id, content });
  expect(await call('packet.status', { study: packet })).toMatchObject({ unsent: 1 });
  await call('packet.sendBack', { study: packet, path: returned });

  expect(await call('packet.findReturns', { study, files: [logs, returned] })).toEqual([returned]);
  await call('packet.merge', { study, files: [returned] });
  expect((await call('packet.overview', { study })).rows).toMatchObject([{ labelled: 1 }]);
}
