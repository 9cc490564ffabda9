import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import type { SCREENS } from '../../renderer/app/store.ts';
import { dropFiles } from './drop.ts';

export async function writeLines(folder: string, name: string, records: unknown[]) {
  const path = join(folder, name);
  await writeFile(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  return path;
}

/** What a user does in the window, in their own terms. */
export class Studio {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  get panel() {
    return this.page.getByRole('complementary', { name: 'Your label' });
  }

  get saveState() {
    return this.page.getByTestId('save-state');
  }

  get progress() {
    return this.page.getByTestId('progress');
  }

  choice(name: string) {
    return this.panel.getByRole('button', { name, exact: true });
  }

  async show(screen: (typeof SCREENS)[number]['name']): Promise<void> {
    const tabs = this.page.getByRole('navigation', { name: 'Screens' });
    await tabs.getByRole('button', { name: screen }).click();
    if (screen === 'Label') await this.panel.waitFor();
  }

  /** Runs a command of the palette, by keyboard. */
  async run(command: string): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+k');
    const palette = this.page.getByRole('dialog');
    await palette.getByRole('combobox').fill(command);
    await expect(palette.locator('[role=menuitem][data-focused]')).toContainText(command);
    await this.page.keyboard.press('Enter');
  }

  /** Goes through the open import dialog, and returns what it reported. */
  async confirmImport(): Promise<string> {
    const dialog = this.page.getByRole('dialog');
    const confirm = dialog.getByRole('button', { name: 'Import', exact: true });
    await expect(confirm).toBeEnabled();
    // By key, since the dialog grows while its previews arrive.
    await confirm.press('Enter');
    await dialog.getByRole('button', { name: 'Done' }).waitFor();
    const text = await dialog.innerText();
    await this.page.keyboard.press('Enter');
    return text;
  }

  /** From the Start screen to the first item of a new study. */
  async startLabeling(rater: string, ...paths: string[]): Promise<string> {
    await this.page.getByText('Try the example study').waitFor();
    await dropFiles(this.page, ...paths);
    const result = await this.confirmImport();
    await this.giveName(rater);
    await this.show('Label');
    return result;
  }

  async giveName(rater: string): Promise<void> {
    await this.page.getByLabel('Rater name').fill(rater);
    await this.page.keyboard.press('Enter');
    await expect(this.page.getByTitle('Switch rater')).toHaveText(rater);
  }

  /** Presses each key once the one before it has been saved. */
  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await expect(this.saveState).toHaveText('✓ Saved');
    }
  }

  /** Selects the first occurrence of some text in the transcript. */
  async select(text: string): Promise<void> {
    await this.page.getByRole('region', { name: 'Transcript' }).evaluate((transcript, wanted) => {
      const nodes = document.createTreeWalker(transcript, NodeFilter.SHOW_TEXT);
      while (nodes.nextNode()) {
        const node = nodes.currentNode;
        const start = node.textContent?.indexOf(wanted) ?? -1;
        if (start < 0) continue;
        getSelection()?.setBaseAndExtent(node, start, node, start + wanted.length);
        return;
      }
      throw new Error(`The transcript does not hold "${wanted}".`);
    }, text);
  }
}
