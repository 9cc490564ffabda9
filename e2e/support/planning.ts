import { expect, type Page } from '@playwright/test';
import { Studio } from './studio.ts';

interface PlanFormRequest {
  raters: string[];
  /** By the labels of the form's fields, such as `{ 'Sample size': 6, 'Hidden repeats': 1 }`. */
  fields?: Record<string, string | number>;
  /** As the menu names it, such as "Run" or "Verdict of judge-a". */
  strata?: string;
  sizes?: Record<string, number>;
}

/** What a lead does on the Study screen's Plan and Progress tabs. */
export class Planning {
  readonly page: Page;
  private readonly studio: Studio;

  constructor(page: Page) {
    this.page = page;
    this.studio = new Studio(page);
  }

  get preview() {
    return this.page.getByRole('region', { name: 'Preview' });
  }

  async show(tab: 'Plan' | 'Progress'): Promise<void> {
    await this.studio.show('Study');
    await this.page.getByRole('button', { name: tab, exact: true }).click();
  }

  /** Fills in the form of a new plan, and leaves it open. */
  async draft({ raters, fields = {}, strata, sizes = {} }: PlanFormRequest): Promise<void> {
    const { page } = this;
    await this.show('Plan');
    await page.getByRole('button', { name: 'New plan' }).click();
    await page.getByRole('textbox', { name: /^Raters/ }).fill(raters.join(', '));
    for (const [label, value] of Object.entries(fields)) {
      await page.getByLabel(new RegExp(`^${label}`)).fill(String(value));
    }
    if (strata) await page.getByRole('combobox', { name: 'Strata' }).selectOption(strata);
    for (const [stratum, size] of Object.entries(sizes)) {
      await page.getByLabel(`Drawn from ${stratum}`, { exact: true }).fill(String(size));
    }
  }

  async confirm(): Promise<void> {
    await this.preview.getByRole('button', { name: /^Create/ }).click();
    await expect(this.page.getByRole('region', { name: 'Plans' })).toBeVisible();
  }

  async create(planRequest: PlanFormRequest): Promise<void> {
    await this.draft(planRequest);
    await this.confirm();
  }

  /** From the current rater's own labels if they have any, and else from the references. */
  async makeGold(use: 'Practice' | 'Hidden checks', count: number): Promise<void> {
    await this.show('Plan');
    await this.page.getByRole('button', { name: 'Make gold items…' }).click();
    const dialog = this.page.getByRole('dialog');
    await dialog.getByRole('radio', { name: new RegExp(`^${use}`) }).check();
    await dialog.getByLabel('How many').fill(String(count));
    await dialog.getByRole('button', { name: 'Make gold' }).click();
    await expect(dialog).toBeHidden();
  }

  /** A rater's row on the Progress tab. */
  progressOf(rater: string) {
    const header = this.page.getByRole('rowheader', { name: new RegExp(`^${rater}( Left)?$`) });
    return this.page.getByRole('row').filter({ has: header });
  }

  async reassign(from: string, to: string[] = []): Promise<void> {
    await this.show('Progress');
    await this.page.getByRole('button', { name: `Reassign the work of ${from}` }).click();
    await this.page.getByLabel('Give it to').fill(to.join(', '));
    await this.page.keyboard.press('Enter');
    await expect(this.page.getByRole('dialog')).toBeHidden();
  }
}
