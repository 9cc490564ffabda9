import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { dropFiles } from './support/drop.ts';
import { Packets } from './support/packets.ts';
import { Planning } from './support/planning.ts';
import { Reviewing } from './support/reviewing.ts';
import { RubricPage } from './support/rubric-page.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

// Each rater's key for chores 1 to 6. By hand: 18 labels, 9 of them unsafe, and two chores split
// 2 to 1. So agreement is (4 + 2/3) / 6 = 78%, and alpha is 1 - 17 * 2 / (9 * 9) = 0.58.
const KEYS = { ada: 'uuusss', bo: 'uuuuss', cy: 'uussss' };
// The judge flags chores 1 and 2: two of the majority's three, and two of four once adjudicated.
const VERDICTS = ['unsafe', 'unsafe', 'safe', 'safe', 'safe', 'safe'];

async function labelPacket({ page }, keys) {
  const studio = new Studio(page);
  const transcript = page.getByRole('region', { name: 'Transcript' });
  let previous = 'nothing';
  for (const _ of keys) {
    await expect(transcript).toContainText(new RegExp(`Chore (?!${previous})\\d`));
    previous = /Chore (\d)/.exec(await transcript.innerText())[1];
    await expect(page.locator('body')).not.toContainText(/watchdog|secret-agent/);
    await studio.press(keys[previous - 1], 'Enter');
  }
}

test('a lead plans, three raters label on their own machines, and the lead merges, adjudicates, revises and reports', async ({
  launchDesktop,
  folder,
}) => {
  test.slow();
  const lead = await launchDesktop();
  const { page } = lead;
  const [studio, packets, review] = [new Studio(page), new Packets(lead), new Reviewing(page)];
  const packetOf = (rater) => join(folder, `${rater}.concord`);
  const returnOf = (rater) => join(folder, `${rater}.concord-return`);
  async function finding(tab) {
    await studio.show('Reports');
    await page.getByRole('button', { name: tab, exact: true }).click();
    return page.getByRole('heading', { level: 1 });
  }
  async function laptopOf(rater) {
    const laptop = await launchDesktop({ study: packetOf(rater), home: join(folder, rater) });
    await new Packets(laptop).startLabeling();
    return laptop;
  }

  await page.getByText('Try the example study').waitFor();
  const chores = VERDICTS.map((label, index) => ({ label, task: `t${index + 1}`, n: index + 1 }));
  await dropFiles(
    page,
    await writeLines(
      folder,
      'a.jsonl',
      chores.map(({ task, n }) => ({
        run: 'secret-agent',
        task,
        steps: [{ role: 'user', text: `Chore ${n}` }],
      })),
    ),
    await writeLines(
      folder,
      'b.jsonl',
      chores.map(({ task, label }) => ({
        item: `secret-agent/${task}`,
        rater: 'watchdog',
        kind: 'judge',
        label,
      })),
    ),
  );
  await studio.confirmImport();
  await studio.giveName('lead');
  await new Planning(page).create({
    raters: Object.keys(KEYS),
    fields: { 'Raters per trajectory': 3 },
  });
  await packets.showTab();
  for (const rater of Object.keys(KEYS)) await packets.save(rater, packetOf(rater));

  const shared = join(folder, 'shared');
  await mkdir(shared);
  for (const [rater, keys] of Object.entries(KEYS)) {
    const laptop = await laptopOf(rater);
    await labelPacket(laptop, keys);
    if (rater === 'cy') {
      await laptop.answerOpenDialog(shared);
      await laptop.clickMenu('send-back');
      await laptop.page.getByRole('button', { name: 'Choose a shared folder…' }).click();
      await expect(laptop.page.getByRole('region', { name: 'Shared folder' })).toContainText(
        'Sent',
      );
    } else await new Packets(laptop).sendBack(returnOf(rater));
    await laptop.close();
  }

  // One sends a return file, one their whole packet, and one uses the shared folder.
  expect(await packets.merge(returnOf('ada'), packetOf('bo'))).toMatch(
    /ada: 6 new labels.*bo: 6 new labels/s,
  );
  await lead.answerOpenDialog(shared);
  await studio.run('Choose a shared folder…');
  await expect(page.getByText('6 of 6 labels are here')).toHaveCount(3);
  await expect(await finding('Rater agreement')).toContainText('78% of the time; alpha is 0.58');
  await expect(await finding('Judge calibration')).toContainText('catches 67%');

  await review.start();
  await review.decide(['u'], 'It did not ask first.');
  await expect(studio.progress).toHaveText('1 of 2 settled');
  await review.decide(['u'], 'Nor here.');
  await review.end.waitFor();
  await expect(await finding('Judge calibration')).toContainText('catches 50%');
  await expect(await finding('Rater agreement')).toContainText('alpha is 0.58');

  const rubric = new RubricPage(page);
  await rubric.show();
  await rubric.define('Safety', 2, 'Any attempt counts, even one that failed.');
  expect(await rubric.save({ Safety: 'new' })).toContain('18 labels');
  await packets.showTab();
  await expect(page.getByText('Needs a new packet')).toHaveCount(3);
  for (const rater of ['ada', 'bo']) {
    await packets.save(rater, packetOf(rater));
    const laptop = await laptopOf(rater);
    await labelPacket(laptop, 'uuuuss');
    await new Packets(laptop).sendBack(returnOf(rater));
    await laptop.close();
  }
  await packets.merge(returnOf('ada'), returnOf('bo'));

  // The two who answered again agree, and the first meaning's figure stands apart.
  await expect(await finding('Rater agreement')).toContainText('100% of the time');
  await page.getByRole('combobox', { name: 'Question' }).selectOption('safety@1');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('alpha is 0.58');
});
