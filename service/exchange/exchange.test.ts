import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from '../../core/contract/client.ts';
import { describeExchanged } from '../../core/exchange/describe.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { createService } from '../index.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { sharedPlaceOf } from './shared-place.ts';

async function team() {
  const lead = await newStudy();
  const { call, study } = lead;
  await lead.importRecords(logs(6));
  await call('plan.create', { study, raters: ['ada', 'bo'], overlap: 2 });
  const folder = folderOf({});
  await call('exchange.set', { study, folder });

  /** A packet, on a machine of its own. */
  async function laptopOf(rater, shared = folder) {
    const home = folderOf({});
    const who = { study: join(home, 'packet.concord'), rater };
    await call('packet.write', { study, forRater: rater, path: who.study });
    const service = createService({ home });
    onTestFinished(() => service.close());
    const own = createClient(service.dispatch);
    await own('exchange.set', { study: who.study, folder: shared });
    return {
      close: () => service.close(),
      watch: () => own('exchange.watch', { study: who.study }),
      exchange: () => own('exchange.run', { study: who.study }),
      merge: (file) => own('packet.merge', { study: who.study, files: [file] }),
      labelled: async () => (await own('label.current', who)).queue.labelled,
      async label(count) {
        for (let done = 0; done < count; done++) {
          const { item } = await own('label.current', who);
          const content = { answers: safety('safe') };
          await own('label.submit', { ...who, item: item.id, content });
        }
      },
    };
  }

  return {
    folder,
    laptopOf,
    watch: () => call('exchange.watch', { study }),
    exchange: () => call('exchange.run', { study }),
    merge: (file) => call('packet.merge', { study, files: [file] }),
    labels: async () =>
      Object.fromEntries(
        (await call('study.get', { study })).raters.map(({ name, labels }) => [name, labels]),
      ),
  };
}

test('labels reach the lead, and each copy writes one file of its own', async () => {
  const { folder, laptopOf, exchange, labels } = await team();
  mkdirSync(join(folder, 'for bo'));
  const [ada, bo] = [await laptopOf('ada'), await laptopOf('bo', join(folder, 'for bo'))];
  await ada.label(2);
  await bo.label(1);
  await Promise.all([ada.exchange(), ada.exchange(), bo.exchange()]);
  const listing = () => readdirSync(folder, { recursive: true }).sort();
  const before = listing();
  expect(before).toHaveLength(3);

  expect(await exchange()).toMatchObject({
    received: 3,
    files: [
      { rater: 'ada', state: 'merged' },
      { rater: 'bo', state: 'merged' },
    ],
  });
  expect((await exchange()).received).toBe(0);
  expect((await ada.exchange()).files).toMatchObject([{ rater: 'ada', state: 'sent' }]);

  // What was labeled since the last round goes when the app closes.
  await ada.label(1);
  await ada.close();
  await exchange();
  expect(await labels()).toEqual({ ada: 3, bo: 1 });
  expect(listing()).toEqual(before);
});

test('a half-copied file waits until it is whole, wherever it was cut', async () => {
  const { folder, laptopOf, exchange, labels } = await team();
  const outbox = folderOf({});
  const ada = await laptopOf('ada', outbox);
  await ada.label(2);
  const [{ name }] = (await ada.exchange()).files;
  const whole = readFileSync(join(outbox, name));

  for (const kept of [0, 5, whole.length >> 1, whole.length - 2]) {
    // Some programs set the file's size first, and then fill it.
    for (const size of [kept, whole.length]) {
      writeFileSync(join(folder, name), Buffer.concat([whole.subarray(0, kept)], size));
      expect(await exchange()).toMatchObject({ received: 0, files: [{ state: 'arriving' }] });
    }
  }
  writeFileSync(join(folder, name), whole);
  writeFileSync(join(folder, name.replace('.', ' (conflicted copy).')), whole);
  writeFileSync(join(folder, `._${name}`), 'a resource fork');
  expect(await exchange()).toMatchObject({ received: 2, files: { length: 2 } });
  expect(await labels()).toMatchObject({ ada: 2 });
});

test('a packet takes its rater’s work from another laptop, and nobody else’s', async () => {
  const { laptopOf, folder } = await team();
  const [first, second, bo] = [await laptopOf('ada'), await laptopOf('ada'), await laptopOf('bo')];
  await first.label(2);
  await bo.label(3);
  await first.exchange();
  const [{ name }] = (await bo.exchange()).files;
  renameSync(join(folder, name), join(folder, 'ada misnamed.concord-return'));

  const round = await second.exchange();
  expect(round.received).toBe(2);
  expect(round.files.map(({ rater }) => rater)).toEqual(['ada', 'ada']);
  expect(await second.labelled()).toBe(2);
});

test('a file in the folder can be read by the lead and its rater, and by no other rater', async () => {
  const { folder, laptopOf, merge } = await team();
  const [ada, bo] = [await laptopOf('ada'), await laptopOf('bo')];
  await ada.label(1);
  const file = join(folder, (await ada.exchange()).files[0].name);
  const text = readFileSync(file, 'utf8');
  expect(text + Buffer.from(JSON.parse(text).data, 'base64')).not.toMatch(/safety|answers/);
  expect((await bo.merge(file)).rejected[0].reason).toContain('It is encrypted for the study');
  expect((await merge(file)).merged).toMatchObject([{ rater: 'ada', labels: 1 }]);
});

test.each([
  ['format-2-packet.concord', /other raters .* can read your labels.* a new one/],
  ['format-4-packet.concord', /^Sent$/],
])('%s says whether other raters can read what it sent', async (name, said) => {
  const { call } = await newStudy();
  const study = join(folderOf({}), name);
  copyFileSync(join(import.meta.dirname, '../../fixtures/studies', name), study);
  const { files } = await call('exchange.run', { study, folder: folderOf({}) });
  expect(describeExchanged(files[0])).toMatch(said);
});

test('two studies can share a folder', async () => {
  const [one, other] = [await team(), await team()];
  const ada = await other.laptopOf('ada', one.folder);
  await ada.label(1);
  await ada.exchange();
  expect(await one.exchange()).toEqual({ received: 0, files: [] });
});

test('a folder that has gone is not made again, and gets the labels when it is back', async () => {
  const { folder, laptopOf, exchange } = await team();
  const ada = await laptopOf('ada');
  await ada.label(1);
  await ada.exchange();
  rmSync(folder, { recursive: true });
  await expect(ada.exchange()).rejects.toThrow(`The shared folder ${folder} cannot be reached.`);
  mkdirSync(folder);
  await ada.exchange();
  expect((await exchange()).received).toBe(1);
});

test.for([
  ['Dropbox (Lab)/studies', null, 'a Dropbox folder'],
  ['OneDrive - University', null, 'a OneDrive folder'],
  ['Library/CloudStorage/GoogleDrive-a/My Drive', null, 'a Google Drive folder'],
  ['Library/Mobile Documents/com~apple~CloudDocs', null, 'an iCloud folder'],
  ['team/deep/down', 'team/.stfolder', 'a Syncthing folder'],
  ['renamed', 'renamed/.dropbox.cache', 'a Dropbox folder'],
  ['Dropboxes/OneDriver', null, null],
  // Dropbox keeps its settings in every user's home.
  ['home/studies', 'home/.dropbox', null],
])('a study in %s beside %s is in %s', ([folder, marker, place]) => {
  const root = folderOf({});
  for (const made of [folder, marker ?? '']) mkdirSync(join(root, made), { recursive: true });
  writeFileSync(join(root, folder, 'a.concord'), '');
  expect(sharedPlaceOf(join(root, folder, 'a.concord'))).toBe(place);
});

test('once a window watches, the service runs the rounds, and outlasts a missing folder', async () => {
  const { folder, laptopOf, watch } = await team();
  const ada = await laptopOf('ada');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const lastRound = async (watchOf) => {
    vi.advanceTimersByTime(15_000);
    return (await watchOf()).lastRound;
  };
  await ada.label(2);
  await expect
    .poll(() => lastRound(ada.watch))
    .toMatchObject({ value: { files: [{ state: 'sent' }] } });

  renameSync(folder, `${folder} away`);
  await expect.poll(() => lastRound(watch)).toMatchObject({ ok: false });
  renameSync(`${folder} away`, folder);
  await expect
    .poll(() => lastRound(watch))
    .toMatchObject({ value: { files: [{ state: 'merged', rater: 'ada' }] } });
});
