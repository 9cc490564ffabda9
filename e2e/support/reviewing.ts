import { expect, type Page } from '@playwright/test';
import { Studio } from './studio.ts';

/** What an adjudicator does on the Review screen, in their own terms. */
export class Reviewing {
  readonly page: Page;
  private readonly studio: Studio;

  constructor(page: Page) {
    this.page = page;
    this.studio = new Studio(page);
  }

  /** The overview's counts. */
  get cases() {
    return this.page.getByRole('region', { name: 'Cases' });
  }

  get panel() {
    return this.page.getByRole('complementary', { name: 'Your decision' });
  }

  /** Shown once a list has no case left to settle. */
  get end() {
    return this.page.getByRole('heading', { name: 'Nothing is left to settle' });
  }

  /** One person's note and evidence. */
  remarksOf(name: string) {
    return this.panel.getByRole('article', { name, exact: true });
  }

  /** From any screen to the most doubtful case. */
  async start(): Promise<void> {
    await this.studio.show('Review');
    await this.cases.getByRole('button', { name: 'Start with the most doubtful' }).click();
    await this.panel.waitFor();
  }

  /** Answers with these keys, such as `u`, or `Shift+A` for the first column, and gives a reason. */
  async decide(keys: string[], reason: string): Promise<void> {
    await this.studio.press(...keys, 'Enter');
    await expect(this.panel.getByLabel('Reason')).toBeFocused();
    await this.page.keyboard.insertText(reason);
    await this.studio.press('Enter');
  }
}
