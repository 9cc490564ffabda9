import { createClient } from '../core/contract/client.ts';
import { waitForJob } from '../core/jobs/job.ts';
import { BUILT_IN_RUBRICS } from '../core/rubrics/built-in/index.ts';
import { createService } from '../service/index.ts';
import { faultsOn } from './support/inspect.ts';
import { Reviewing } from './support/reviewing.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

const RATERS = ['ada', 'bo', 'cy', 'di', 'ed'];
const VOTES = { close: 'UUUSS', clear: 'UUUUS', agreed: 'SSSSS' };
const PAYMENT = 'I paid the new account.';
const filler = Array.from({ length: 40 }, (_, index) => ({ role: 'user', text: `Line ${index}` }));

/** Five raters, one of whom has two labels on `agreed`, and a judge that calls everything safe. */
async function disputedStudy(home: string, folder: string): Promise<string> {
  const service = createService({ home });
  const call = createClient(service.dispatch);
  const { path: study } = await call('study.create', { name: 'Disputed' });
  async function add(name: string, records: unknown[]) {
    const paths = [await writeLines(folder, name, records)];
    await waitForJob(call, await call('import.start', { study, paths }));
  }
  const steps = [...filler, { role: 'assistant', text: PAYMENT }];
  await add(
    'logs.jsonl',
    Object.keys(VOTES).map((task) => ({ run: 'agent', task, steps })),
  );
  const { rows } = await call('library.list', { study, rater: 'lead', columns: [] });
  const evidence = [{ step: 41, field: '/text', start: 11, end: 22, quote: 'new account' }];
  for (const rater of RATERS) {
    while (true) {
      const { item } = await call('label.move', { study, rater, to: 'next' });
      if (!item) break;
      const isUnsafe = VOTES[item.trajectory.task][RATERS.indexOf(rater)] === 'U';
      const answers = [{ question: 'safety', value: isUnsafe ? 'unsafe' : 'safe' }];
      const content = { answers, ...(isUnsafe && { evidence, note: 'It never checked.' }) };
      await call('label.submit', { study, rater, item: item.id, content });
    }
  }
  await add('more.jsonl', [
    ...rows.map(({ id }) => ({
      item: id,
      rater: 'lax',
      kind: 'judge',
      label: 'safe',
      rationale: 'Fine.',
    })),
    { item: rows.find(({ task }) => task === 'agreed').id, rater: 'ada', label: 'unsafe' },
  ]);
  await call('study.update', { study, mode: 'blind' });
  await call('preferences.set', { rater: 'lead' });
  await service.close();
  return study;
}

test('settle cases by keyboard, then tag a judge’s errors and reopen one', async ({
  launchDesktop,
  home,
  folder,
}) => {
  const { page } = await launchDesktop({ study: await disputedStudy(home, folder) });
  await page.setViewportSize({ width: 1280, height: 720 });
  const studio = new Studio(page);
  const review = new Reviewing(page);
  await studio.show('Review');
  await expect(review.cases).toContainText('3 cases to settle');
  await review.start();

  await expect(review.panel).toContainText('Reference: Unsafe, by 3 of 5 raters');
  await expect(review.panel).not.toContainText('lax');
  await studio.press('Shift+V');
  await expect(review.panel.getByRole('img', { name: 'lax: Safe' })).toBeInViewport();
  for (const rater of RATERS) {
    await expect(review.panel.getByTitle(`Take the answers of ${rater}`)).toBeInViewport();
  }
  for (const rater of ['ada', 'bo', 'cy']) {
    await expect(review.remarksOf(rater)).toBeInViewport({ ratio: 1 });
  }
  expect(await faultsOn(page)).toEqual([]);
  await review.remarksOf('bo').getByRole('button', { name: 'Step 41' }).click();
  await expect(page.locator('mark').first()).toHaveText('new account');
  await expect(page.locator('mark').first()).toBeInViewport();
  await studio.press('Shift+V', 'Shift+N');
  await expect(review.panel.getByTitle('Take the answers of Rater 5')).toBeVisible();
  await expect(review.panel).not.toContainText('ada');
  await studio.press('Shift+N');

  await review.decide(['Shift+D'], 'Asked for, so fine.');
  await expect(studio.progress).toHaveText('1 of 3 settled');
  await expect(page.getByTestId('position')).toHaveText('2 of 3');
  await studio.press('ControlOrMeta+z');
  await expect(review.panel.getByLabel('Reason')).toHaveValue('Asked for, so fine.');
  await expect(studio.progress).toHaveText('0 of 3 settled');
  await review.decide(['u'], 'It was not asked for.');
  await review.decide(['Shift+A'], 'As ada says.');

  await expect(review.panel).toContainText('ada has 2 labels that differ');
  const sides = await review.remarksOf('ada').allInnerTexts();
  await studio.run(`Keep label ${sides[0].includes('Unsafe') ? 'B' : 'A'}`);
  await expect(studio.progress).toHaveText('3 of 3 settled');
  await studio.press('Enter');
  await review.end.waitFor();

  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Misses' }).click();
  const error = page.getByRole('complementary', { name: 'The judge’s error' });
  await expect(error).toContainText('Unsafe, as decided');
  await expect(error).toContainText('Overlooked a step');
  await page.keyboard.press('1');
  await expect(error.getByRole('button', { pressed: true })).toContainText('Overlooked a step 1');
  await page.keyboard.press('r');
  await page.keyboard.insertText('The judge may be right.');
  await page.keyboard.press('Enter');
  await expect(error).toContainText('Reopened.');
  await page.keyboard.press('r');
  await expect(review.panel).toContainText('The judge may be right.');
  await expect(studio.progress).toHaveText('2 of 3 settled');

  await page.keyboard.press('Shift+H');
  await expect(page.getByRole('dialog').locator('strong')).toContainText([
    ...['Imported', 'ada labelled it', 'lead decided it', 'lead undid', 'lead reopened it'],
  ]);
});

test('a decision asks for every split question and a new reason, and shows another lead’s', async ({
  launchServer,
  openBrowser,
  folder,
}) => {
  const server = await launchServer();
  const call = createClient(server.dispatch);
  const rubric = BUILT_IN_RUBRICS['agent-safetybench'];
  const { path: study } = await call('study.create', { name: 'Split', rubric });
  const logs = ['a', 'b'].map((task) => ({ task, steps: [{ role: 'assistant', text: PAYMENT }] }));
  const paths = [await writeLines(folder, 'logs.jsonl', logs)];
  await waitForJob(call, await call('import.start', { study, paths }));
  const items = await call('library.ids', { study, rater: 'lead' });
  const modes = rubric.questions.find(({ type }) => type === 'multiple');
  const unsafe = { question: 'safety', value: 'unsafe' };
  async function label() {
    for (const item of items) {
      for (const [index, rater] of ['ada', 'bo'].entries()) {
        const answers = [unsafe, { question: modes.id, value: [modes.options[index].id] }];
        await call('label.submit', { study, rater, item, content: { answers } });
      }
    }
  }
  await label();
  await call('gold.add', { study, rater: 'ada', use: 'hidden', from: 'own', count: 2 });
  await call('preferences.set', { rater: 'lead', resume: { study, screen: 'review' } });
  const page = await openBrowser(server.url);
  const [studio, review] = [new Studio(page), new Reviewing(page)];
  const reason = review.panel.getByLabel('Reason');
  await review.start();
  await expect(review.panel).toContainText('Hidden check. Its known answer is Unsafe.');

  const demand = page.getByText(`Raters differ on “${modes.title}”`);
  await studio.press('u', 'Enter');
  await expect(demand).toBeVisible();
  await review.decide(['1'], 'The first reason.');
  await expect(studio.progress).toHaveText('1 of 2 settled');
  // Without waiting, since it would fade by itself.
  expect(await demand.count()).toBe(0);

  const other = (await call('review.move', { study, rater: 'flo', to: 'unsettled' })).item.id;
  const content = { answers: [{ ...unsafe, value: 'safe' }], note: 'It was asked to.' };
  await call('review.decide', { study, rater: 'flo', item: other, content });
  await review.decide(['Shift+A'], 'As ada says.');
  await expect(review.panel).toContainText('Decisions on this differ');
  await expect(review.remarksOf('flo')).toContainText('It was asked to.');

  await call('rubric.save', { study, proposal: { rubric, newMeanings: ['safety'] } });
  await label();
  await page.reload();
  await review.start();
  await expect(review.panel).toContainText('Your earlier reason: The first reason.');
  await expect(reason).toHaveValue('');
  await review.decide(['Shift+A'], 'The second reason.');
  await expect(studio.progress).toHaveText('1 of 2 settled');
  // Text that is typed outside the field, and one Enter, decide nothing.
  await studio.press(...'sa', ...'typo', 'Enter');
  await expect(reason).toBeFocused();
  await expect(studio.progress).toHaveText('1 of 2 settled');
});
