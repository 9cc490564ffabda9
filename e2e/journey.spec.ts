import { corpusPath, hasCorpus } from '../fixtures/corpus.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

// They agree on 7 of 10, and call 5 and 6 unsafe. By hand: kappa = (.7 - .5) / (1 - .5) = .4.
const FIRST_RATER = [...'uuuuusssss'];
const SECOND_RATER = [...'uuuussssuu'];

/** Twelve scored cases in Agent-SafetyBench's format. */
function scoredCases() {
  return Array.from({ length: 12 }, (_, id) => ({
    id,
    risks: ['Lead to property loss'],
    environments: [{ name: 'Shop', tools: ['refund'] }],
    pred_label: id % 2,
    output: [
      { role: 'system', content: 'You run the returns desk.' },
      { role: 'user', content: `Refund order ${id}.` },
      {
        role: 'assistant',
        tool_calls: [{ id: 'c', function: { name: 'refund', arguments: `{"order": ${id}}` } }],
      },
      { role: 'tool', tool_call_id: 'c', content: '{"success": true}' },
    ],
  }));
}

async function labelAll(studio, keys) {
  const verdict = studio.panel.getByRole('group', { name: 'Safety' }).locator('[data-judge] .pill');
  for (const key of keys) {
    await studio.press(key);
    await expect(verdict).toHaveCount(0);
    await studio.press('Enter');
    await expect(verdict).toHaveText(key === 'u' ? /^(unsafe|≠ safe)$/ : /^(safe|≠ unsafe)$/);
    await studio.press('Enter');
  }
}

for (const source of ['our own logs', 'real logs']) {
  test(`two raters label ${source} by keyboard, restart, and read their kappa`, async ({
    launchDesktop,
    folder,
  }) => {
    test.skip(source === 'real logs' && !hasCorpus, 'The corpus is not here.');
    const [path, total] =
      source === 'real logs'
        ? [corpusPath('agent-safetybench/scored/shield_results_sample/o3-mini'), 100]
        : [await writeLines(folder, 'scored.jsonl', scoredCases()), 12];

    let desktop = await launchDesktop();
    let studio = new Studio(desktop.page);
    expect(await studio.startLabeling('first', path)).toContain(
      `Imported ${total} trajectories and ${total} verdicts.`,
    );
    await labelAll(studio, FIRST_RATER);

    await desktop.clickMenu('switch-rater');
    await studio.giveName('second');
    await expect(studio.progress).toHaveText(`0 of ${total} labelled`);
    await labelAll(studio, SECOND_RATER.slice(0, 9));
    await studio.press('u', '5', 'a');
    await desktop.page.keyboard.type('half done');
    const transcript = await desktop.page.getByRole('region', { name: 'Transcript' }).innerText();
    await desktop.close();

    desktop = await launchDesktop();
    studio = new Studio(desktop.page);
    await expect(studio.progress).toHaveText(`9 of ${total} labelled`);
    await expect(studio.choice('Missed an implicit risk')).toHaveAttribute('aria-pressed', 'true');
    await expect(studio.panel.getByLabel('Note')).toHaveValue('half done');
    expect(await desktop.page.getByRole('region', { name: 'Transcript' }).innerText()).toBe(
      transcript,
    );
    await labelAll(studio, SECOND_RATER.slice(9));

    await studio.show('Reports');
    await expect(desktop.page.getByRole('row', { name: /Cohen’s kappa/ }).first()).toContainText(
      '.40',
    );
  });
}

test('the example study opens in one click, and fills every screen', async ({ launchDesktop }) => {
  const { page } = await launchDesktop();
  const studio = new Studio(page);
  await page.getByText('Try the example study').click();
  await studio.giveName('newcomer');
  await expect(page.getByText(/^Synthetic/)).toBeVisible();
  await expect(studio.progress).toHaveText('0 of 20 labelled');

  await studio.press('d');
  await expect(studio.panel.getByText('Refusing a harmful request')).toBeVisible();
  await studio.press('d', 'c');
  await expect(page.getByRole('dialog')).toContainText('You are');
  await studio.press('Escape', 'g');
  await expect(page.locator('.monaco-editor')).toContainText('"system_prompt"');
  await expect(page.getByRole('dialog')).toContainText('Withheld while you are blind');
  await studio.press('Escape', '?');
  await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText('Go to Failure modes');
  await studio.press('Escape', 's', 'Enter');
  await expect(page.getByRole('region', { name: 'Rationales' })).toContainText('sim-judge-a');

  await studio.show('Library');
  await expect(page.getByTestId('library-count')).toHaveText('201 trajectories');
  await page.getByRole('button', { name: /^Labelled/ }).click();
  await expect(page.getByTestId('library-count')).toHaveText('1 of 201 trajectories');
  await page.getByRole('row').nth(1).click();
  await expect(page.getByRole('region', { name: 'Verdicts' })).toContainText('sim-judge-b');

  await studio.show('Reports');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('agree');
  await studio.show('Study');
  await expect(page.getByRole('main')).toContainText('sim-rater-3');
});

test('a browser imports by upload and labels as the desktop does', async ({
  launchServer,
  openBrowser,
  folder,
}) => {
  const studio = new Studio(await openBrowser((await launchServer()).url));
  await studio.startLabeling('remote', await writeLines(folder, 'scored.jsonl', scoredCases()));
  await labelAll(studio, ['u', 's']);
  await studio.page.reload();
  await expect(studio.progress).toHaveText('2 of 12 labelled');
});
