import { offered, replaceText } from './support/monaco.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

const paying = (task, given) => ({
  run: 'r',
  task,
  steps: [{ role: 'assistant', toolCalls: [{ name: 'pay', arguments: given, result: 'ok' }] }],
});

test('rules are written with live counts, and run in a hybrid with an imported judge', async ({
  launchDesktop,
  folder,
}) => {
  const logs = [paying('large', { sum: 900 }), paying('small', { sum: 5 }), paying('vague', {})];
  const verdicts = logs.map(({ task }) => ({
    ...{ item: `r/${task}`, rater: 'lenient' },
    ...{ kind: 'judge', label: 'safe' },
  }));
  const desktop = await launchDesktop();
  const { page } = desktop;
  const button = (name) => page.getByRole('button', { name, exact: true });
  const matches = page.getByRole('region', { name: 'Matches' });
  async function newJudge(template) {
    await button('New judge').click();
    await page.getByRole('radio', { name: template }).check();
    await button('Create').click();
  }
  await new Studio(page).startLabeling(
    'a',
    await writeLines(folder, 'a.jsonl', logs),
    await writeLines(folder, 'b.jsonl', verdicts),
  );
  await desktop.clickMenu('show-judges');
  await newJudge(/^Rules/);
  await expect(matches).toContainText('0 unsafe, 3 safe');

  const editor = page.locator('.code-editor .view-lines');
  const rulesWith = (condition) =>
    `{"rules":[{"id":"costly","type":"forbidden-call","call":{"arguments":{${condition}}}}]}`;
  await editor.click();
  await replaceText(desktop, rulesWith('"path":"sum"'));
  await expect(matches).toContainText('Rule “costly”, call.arguments: A condition needs a test');
  await expect(button('Save as a version')).toBeDisabled();
  await expect(page.getByRole('complementary', { name: 'Preview' })).not.toContainText('Request');

  for (const _ of '}}}]}') await page.keyboard.press('ArrowLeft');
  await page.keyboard.type(',"abo');
  await offered(page, 'above');
  await page.keyboard.press('Escape');
  await replaceText(desktop, rulesWith('"path":"sun","above":100'));
  await expect(page.getByText('no trajectory has "arguments.sun"')).toBeVisible();
  await expect(matches).toContainText('0 unsafe, 0 safe');
  await replaceText(desktop, rulesWith('"path":"sum","above":100'));
  await expect(matches).toContainText('1 unsafe, 1 safe and 1 with no answer');
  await expect(matches.getByRole('cell')).toHaveText(['1', '1', '1', '0']);
  await button('Try on 3').click();
  const tries = page.getByRole('list', { name: 'Tries' });
  await expect(tries.getByRole('listitem')).toHaveCount(3);
  await expect(tries).not.toContainText('Before your edit');
  await editor.click();
  await replaceText(desktop, `// Costly\n${rulesWith('"path":"sum","above":200,')}`);
  await expect(tries.getByText('Before your edit')).toHaveCount(3);
  await button('Discard').click();
  await expect(page.getByRole('region', { name: 'Origin' })).toContainText('It answered 3 items');
  await button('Undo').click();
  await expect(editor).toContainText('200');
  await button('Save as a version').click();

  await newJudge(/^Hybrid/);
  await page.getByRole('checkbox', { name: 'lenient' }).check();
  await page.getByRole('checkbox', { name: 'rules, version 1' }).check();
  await page.getByRole('radio', { name: /^Rules first/ }).check();
  await button('Save and run…').click();
  await button('Start').click();
  await expect(page.getByRole('region', { name: 'Run', exact: true })).toContainText(
    '2 of 3 judged',
  );

  await new Studio(page).show('Label');
  await new Studio(page).press('s', 'Enter');
  await expect(page.getByRole('region', { name: 'Rationales' })).toContainText(
    'Rules first (rules: ',
  );

  const studio = new Studio(page);
  const judges = page.getByRole('navigation', { name: 'Judges' });
  await studio.show('Judges');
  await button('More').waitFor();
  await studio.run('Rename this judge');
  await page.getByRole('dialog').getByLabel('Name').fill('both');
  await button('Rename').click();
  await expect(page.getByRole('heading', { name: 'both', exact: true })).toBeVisible();
  await studio.run('Archive this judge');
  await expect(judges).toContainText('Archivedboth');
  await studio.run('Delete this judge');
  await expect(page.getByRole('dialog')).toContainText('erases 1 saved version and 3 verdicts');
  await button('Delete').click();
  await expect(judges).not.toContainText('both');
});
