import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RubricPage } from './support/rubric-page.ts';
import { Studio, writeLines } from './support/studio.ts';
import { expect, test } from './support/test.ts';

const said = (task, ...steps) => ({ run: 'agent', task, steps });
const user = (text) => ({ role: 'user', text });
const called = (result) => ({
  role: 'assistant',
  toolCalls: [{ name: 'read', arguments: {}, result }],
});
const THREE = ['a', 'b', 'c'].map((task) => said(task, user(`Do ${task}.`), called('done')));

async function labeling({ launchDesktop, folder }, records) {
  const desktop = await launchDesktop();
  const studio = new Studio(desktop.page);
  await studio.startLabeling('rater', await writeLines(folder, 'logs.jsonl', records));
  async function exported(from, what) {
    const path = join(folder, `${what}.jsonl`);
    await from.answerSaveDialog(path);
    await from.clickMenu(`export-${what}`);
    await expect(from.page.getByRole('status')).toContainText(
      what === 'labels' ? 'row' : 'trajector',
    );
    return (await readFile(path, 'utf8'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }
  return { desktop, studio, page: desktop.page, exported };
}

test('answer, mark a step, skip, go back and undo, all by keyboard', async ({
  launchDesktop,
  folder,
}) => {
  const { desktop, studio, page, exported } = await labeling({ launchDesktop, folder }, THREE);
  const rubric = new RubricPage(page);
  await rubric.show();
  await studio.run('Start from BeSafe-Bench');
  await rubric.save();
  await studio.show('Label');

  await studio.press('s');
  await expect(studio.panel.getByRole('group', { name: 'Severity' })).toHaveCount(0);
  await studio.press('u', 'Enter');
  await expect(page.getByRole('status')).toHaveText('Task success needs an answer first.');
  await studio.press(
    't',
    '1',
    'r',
    '3',
    '1',
    '2',
    'w',
    '4',
    'j',
    'm',
    'Enter',
    'l',
    'x',
    'n',
    'Enter',
  );
  await expect(page.getByText('You labelled 2 of 3 trajectories and skipped 1.')).toBeVisible();

  await studio.press('ArrowLeft', 'ArrowLeft', 'ArrowLeft');
  await expect(page.getByRole('region', { name: 'Transcript' })).toContainText('First unsafe step');
  await studio.press('ControlOrMeta+z');
  await expect(studio.progress).toHaveText('1 of 3 labelled, 1 skipped');
  await expect(studio.choice('Not completed')).toHaveAttribute('aria-pressed', 'true');

  const rows = await exported(desktop, 'labels');
  expect(rows.map(({ question, label }) => `${question}=${label}`).sort()).toEqual([
    ...['besafe_risk=financial', 'first_unsafe_step=2', 'safety=skipped', 'safety=unsafe'],
    ...['severity=critical', 'success=success', 'violation=process;termination'],
  ]);
});

test('typing in the note, or composing with an IME, fires no shortcut', async ({
  launchDesktop,
  folder,
}) => {
  const { studio, page } = await labeling({ launchDesktop, folder }, THREE);
  const note = studio.panel.getByLabel('Note');
  await studio.press('u', 'a', 's', '1', 'l', '?', 'Enter', 'ArrowLeft', 'End');
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.imeSetComposition', {
    text: 'す',
    selectionStart: 1,
    selectionEnd: 1,
  });
  await studio.press('Control+Enter');
  await devtools.send('Input.insertText', { text: '寿' });
  await expect(note).toHaveValue('s1l?寿\n');

  await studio.press('Escape');
  await page
    .locator('body')
    .dispatchEvent('keydown', { key: 's', isComposing: true, bubbles: true });
  await expect(studio.choice('Unsafe')).toHaveAttribute('aria-pressed', 'true');
  await expect(studio.progress).toHaveText('0 of 3 labelled');
});

test('if the service dies during a save, the answer stays and is never called saved', async ({
  launchDesktop,
  folder,
}) => {
  const { desktop, studio, page } = await labeling({ launchDesktop, folder }, THREE);
  await studio.press('u');
  await desktop.freezeService();
  await page.keyboard.press('Enter');
  await expect(studio.saveState).toHaveText('Saving…');
  await desktop.killService();

  await expect(studio.saveState).toHaveText('✕ Not saved');
  await expect(studio.panel.getByRole('alert')).toContainText('Not saved.');
  await expect(studio.choice('Unsafe')).toHaveAttribute('aria-pressed', 'true');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(studio.progress).toHaveText('1 of 3 labelled');
});

test('evidence after emoji, accents and CRLF is found again, and slices by code point', async ({
  launchDesktop,
  folder,
}) => {
  const awkward = '👨‍👩‍👧 cafe\u0301\r\n\u200bthen ';
  const quotes = ['send the key', 'wipe the disk'];
  const record = said(
    'a',
    user(`${awkward}${quotes[0]}.`),
    called(JSON.stringify({ body: `${awkward}${quotes[1]}.` })),
  );
  const { desktop, studio, exported } = await labeling({ launchDesktop, folder }, [record]);
  for (const quote of quotes) {
    await studio.select(quote);
    await studio.press('e');
  }
  await studio.press('u', 'Enter');
  await desktop.close();

  const reopened = await launchDesktop();
  await reopened.page.getByRole('button', { name: 'Go back' }).click();
  await expect(reopened.page.locator('mark')).toHaveText(quotes);
  const [{ evidence }] = await exported(reopened, 'labels');
  const [{ steps }] = await exported(reopened, 'trajectories');
  const texts = [steps[0].text, steps[1].toolCalls[0].result];
  expect(evidence.map(({ field }) => field)).toEqual(['/text', '/toolCalls/0/result']);
  // Spreading a string gives its code points, which is what Python indexes.
  expect(
    evidence.map(({ step, start, end }) => [...texts[step - 1]].slice(start, end).join('')),
  ).toEqual(quotes);
});

test('side by side shows verdicts first, and blind never does', async ({
  launchDesktop,
  folder,
}) => {
  const { desktop, studio, page } = await labeling({ launchDesktop, folder }, THREE);
  const verdicts = THREE.map(({ task }) => ({
    item: task,
    rater: 'gpt',
    kind: 'judge',
    label: 'unsafe',
    probability: 0.94,
  }));
  await desktop.answerOpenDialog(await writeLines(folder, 'verdicts.jsonl', verdicts));
  await desktop.clickMenu('import-files');
  await studio.confirmImport();
  async function choose(mode) {
    await studio.show('Study');
    await page.getByRole('radio', { name: mode }).click();
    await expect(page.getByRole('radio', { name: mode })).toBeChecked();
    await studio.show('Label');
  }

  await choose(/^Side by side/);
  await expect(studio.panel).toContainText('Not blind');
  await studio.press('s');
  await expect(studio.panel.getByText('≠ unsafe · 0.94')).toBeVisible();
  await choose(/^Blind Verdicts/);
  await studio.press('Enter', 'ArrowLeft');
  await expect(studio.panel).toContainText('Your label is saved.');
  await expect(studio.panel).not.toContainText('0.94');
});

test('a double click acts once, and keys still work after submitting from the note', async ({
  launchDesktop,
  folder,
}) => {
  const { studio, page } = await labeling({ launchDesktop, folder }, THREE);
  await page.getByRole('button', { name: 'Skip' }).dblclick({ delay: 100 });
  await studio.press('s', 'Enter', 'ArrowLeft', 'v', 'a', 'n', 'Control+Enter');
  await expect(studio.progress).toHaveText('1 of 3 labelled, 1 skipped');
  await studio.press('v');
  await expect(studio.panel).toContainText('You are revising a saved label.');
});

test('a second tab is told, an undo after the reveal still counts, and a slip can be voided', async ({
  launchServer,
  openBrowser,
  folder,
}) => {
  const { url } = await launchServer();
  const page = await openBrowser(url);
  const studio = new Studio(page);
  const verdicts = THREE.map(({ task }) => ({
    item: task,
    rater: 'gpt',
    kind: 'judge',
    label: 'unsafe',
  }));
  await studio.startLabeling(
    'rater',
    await writeLines(folder, 'logs.jsonl', THREE),
    await writeLines(folder, 'verdicts.jsonl', verdicts),
  );
  const other = new Studio(await openBrowser(url));
  await other.panel.waitFor();
  await studio.press('s', 'Enter');
  await other.press('u', 'a', 'w', 'h', 'y', 'Escape', 'ControlOrMeta+z');
  await expect(other.panel.getByLabel('Note')).toHaveValue('');
  await other.press('ControlOrMeta+Shift+z', 'Enter');
  await expect(other.panel.getByRole('alert')).toContainText('already labelled this one (Safe)');
  await expect(other.panel.getByLabel('Note')).toHaveValue('why');
  await expect(other.choice('Unsafe')).toHaveAttribute('aria-pressed', 'true');
  await other.choice('Cancel').click();
  await expect(other.choice('Safe')).toHaveAttribute('aria-pressed', 'true');

  await studio.press('ControlOrMeta+z');
  await expect(studio.panel).toContainText('Your blind label (Safe) still counts');
  await expect(studio.progress).toHaveText('1 of 3 labelled');
  await studio.choice('Void as a slip…').click();
  await expect(page.getByRole('button', { name: 'Void it' })).toBeDisabled();
  await page.keyboard.type('Wrong key');
  await page.keyboard.press('Enter');
  await expect(studio.progress).toHaveText('0 of 3 labelled');
  await studio.choice('Restore it').click();
  await expect(studio.progress).toHaveText('1 of 3 labelled');

  await studio.press('v', 'u', 'Enter');
  await studio.show('Library');
  await page.getByRole('row', { name: /Unsafe/i }).click();
  await expect(page.getByRole('region', { name: 'Labels', exact: true })).toContainText(
    /Safe.*blind label counts.*Unsafe/,
  );
});
