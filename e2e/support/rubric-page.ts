import { expect, type Page } from '@playwright/test';
import { Studio } from './studio.ts';

/** The Study screen's Rubric tab. */
export class RubricPage {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  get preview() {
    return this.page.getByRole('complementary', { name: 'Preview' });
  }

  button(name: string) {
    return this.page.getByRole('main').getByRole('button', { name, exact: true });
  }

  async show(): Promise<void> {
    await new Studio(this.page).show('Study');
    await this.button('Rubric').click();
  }

  /** Opens a question in the form, by its title. */
  async question(title: string) {
    const card = this.page.getByRole('region', { name: title, exact: true });
    const heading = card.getByRole('button').first();
    if ((await heading.getAttribute('aria-expanded')) === 'false') await heading.click();
    return card;
  }

  /** Options count from 1. */
  async option(title: string, position: number) {
    return (await this.question(title)).getByRole('group', { name: `Option ${position}` });
  }

  async define(title: string, position: number, definition: string): Promise<void> {
    await (await this.option(title, position)).getByLabel('Definition').fill(definition);
  }

  /** Says, by title, whether each edited question's meaning is new. Returns the cost it was told. */
  async save(meanings: Record<string, 'same' | 'new'> = {}): Promise<string> {
    await this.button('Save…').click();
    const dialog = this.page.getByRole('dialog', { name: 'Save the rubric' });
    for (const [name, meaning] of Object.entries(meanings)) {
      const question = dialog.getByRole('region', { name, exact: true });
      await question.getByRole('radio', { name: meaning === 'new' ? /^Yes/ : /^No/ }).check();
    }
    const confirm = dialog.getByRole('button', { name: /^Save as version/ });
    await expect(confirm).toBeEnabled();
    const cost = await dialog.getByRole('status').innerText();
    await confirm.click();
    await expect(dialog).toBeHidden();
    return cost;
  }
}
