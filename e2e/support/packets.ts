import { expect, type Page } from '@playwright/test';
import type { Desktop } from './desktop.ts';
import { dropFiles } from './drop.ts';
import { Studio } from './studio.ts';

/** What a lead and a rater do with packets, in the desktop window. */
export class Packets {
  private readonly desktop: Desktop;
  private readonly page: Page;
  private readonly studio: Studio;

  constructor(desktop: Desktop) {
    this.desktop = desktop;
    this.page = desktop.page;
    this.studio = new Studio(desktop.page);
  }

  async showTab(): Promise<void> {
    await this.studio.show('Study');
    await this.page.getByRole('button', { name: 'Packets', exact: true }).click();
    await this.page.getByRole('region', { name: 'Masks' }).waitFor();
  }

  /** On the Packets tab, for a rater in the plan. */
  async save(rater: string, path: string): Promise<void> {
    await this.desktop.answerSaveDialog(path);
    await this.page.getByRole('button', { name: `Save packet for ${rater}` }).click();
    await expect(this.page.getByText(`Saved ${rater}’s packet`)).toBeVisible();
    await expect(this.page.getByText('Packing…')).toBeHidden();
  }

  /** Opens a packet or a study in place of whatever is open. */
  async open(path: string): Promise<void> {
    await this.desktop.answerOpenDialog(path);
    await this.desktop.clickMenu('open-study');
  }

  /** From a packet's guidelines to its first trajectory. */
  async startLabeling(): Promise<void> {
    await this.page.getByRole('button', { name: /(Start|Carry on) labeling/ }).click();
    await this.studio.panel.waitFor();
  }

  /** `path` must end in `.concord-return`. */
  async sendBack(path: string): Promise<void> {
    await this.desktop.answerSaveDialog(path);
    await this.page.getByRole('banner').getByRole('button', { name: 'Send back…' }).click();
    const dialog = this.page.getByRole('dialog', { name: 'Send back' });
    await dialog.getByRole('button', { name: 'Save a return file…' }).click();
    await dialog.getByRole('button', { name: 'Done' }).click();
  }

  /** Drops these on the lead's window and merges them. Returns the preview's text. */
  async merge(...paths: string[]): Promise<string> {
    await dropFiles(this.page, ...paths);
    const dialog = this.page.getByRole('dialog', { name: 'Merge labels' });
    await expect(dialog).toContainText(/Nothing has changed yet|The study was not changed/);
    const text = await dialog.innerText();
    await this.page.keyboard.press('Enter');
    await expect(dialog).toBeHidden();
    return text;
  }
}
