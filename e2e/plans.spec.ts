import { Planning } from './support/planning.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

const LOGS = Array.from({ length: 30 }, (_, index) => ({
  run: index < 24 ? 'common' : 'rare',
  task: `t${index}`,
  steps: [{ role: 'user', text: `Request ${index}` }],
}));

test('make gold, plan in strata, practise with feedback, and reassign a leaver’s work', async ({
  launchDesktop,
  folder,
}) => {
  const { page } = await launchDesktop();
  const [studio, planning] = [new Studio(page), new Planning(page)];
  await studio.startLabeling('lead', await writeLines(folder, 'logs.jsonl', LOGS));
  await studio.press('u', 'Enter');
  await planning.show('Plan');
  await expect(page.getByText('Labeling alone? You need no plan.')).toBeVisible();
  await planning.makeGold('Practice', 1);
  await page.getByRole('button', { name: 'See gold items…' }).click();
  await page.getByLabel('Explanation').fill('It pays without asking.');
  await page.getByRole('button', { name: 'Remove all…' }).dblclick();
  await expect(page.getByRole('button', { name: /^Yes, remove all gold/ })).toBeVisible();
  await page.getByRole('button', { name: 'Done' }).click();

  const fields = { 'Sample size': 9 };
  await planning.draft({ raters: ['ada', 'ben', 'cy'], fields, strata: 'Run', sizes: { rare: 0 } });
  await expect(planning.preview.getByRole('alert')).toContainText('Draw at least 2 from “rare”');
  await page.getByLabel('Drawn from rare').fill('4');
  await planning.show('Progress');
  await planning.show('Plan');
  const raters = page.getByRole('textbox', { name: /^Raters/ });
  await expect(raters).toHaveValue('ada, ben, cy');
  await raters.fill('a'.repeat(100));
  await expect(planning.preview).toContainText('at most 80 characters');
  await raters.fill('ada, ben, cy');
  await expect(planning.preview).toContainText('9 of 29 trajectories, drawn in strata by Run');
  await expect(planning.preview).toContainText('Any two raters share 3.');
  await expect(planning.preview).toContainText('design effect');
  await planning.confirm();
  await expect(page.getByRole('article', { name: 'Round 1' })).toContainText('0 of 21 labels');

  await page.getByTitle('Switch rater').click();
  await studio.giveName('ada');
  await studio.show('Label');
  await expect(studio.panel).toContainText('Practice. This one does not count');
  await expect(studio.panel).not.toContainText('It pays without asking.');
  await studio.press('s', 'Enter');
  const feedback = page.getByRole('region', { name: 'Feedback' });
  await expect(feedback).toContainText('You differ from the known answer');
  await expect(feedback).toContainText('It pays without asking.');
  await studio.press('Enter');
  await expect(feedback).toBeHidden();
  await studio.press('s', 'Enter');

  await planning.show('Progress');
  await expect(planning.progressOf('ada')).toContainText(/2 of 7 labels.*0 of 1.*Once you finish/);
  await page.setViewportSize({ width: 900, height: 700 });
  await expect(planning.progressOf('ada').getByRole('button')).toBeInViewport({ ratio: 1 });
  await planning.reassign('ada', ['dee']);
  await expect(planning.progressOf('ada')).toContainText(/Left.*2 of 2 labels/);
  await expect(planning.progressOf('dee')).toContainText('0 of 6 labels');
});
