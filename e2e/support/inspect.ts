import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';

/** What axe calls serious or critical, in the whole page or only by the rules named. */
export async function axeFindings(page: Page, rules?: string[]): Promise<string[]> {
  // Its usual mode opens a second page, which the app does not allow.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const { violations } = await (rules ? axe.withRules(rules) : axe).analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 140)}`));
}

/** Controls and headings that no scrolling brings into view, and panes too small to read in. */
export function layoutFaults(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const SLACK = 2;
    const SMALLEST_PANE = { width: 200, height: 90 };
    const scrolls = (overflow: string) => overflow === 'auto' || overflow === 'scroll';
    const nameOf = (element: Element) =>
      `${element.localName}.${element.className} "${(element.ariaLabel ?? element.textContent).slice(0, 40)}"`;

    function isCutOff(element: Element, axis: 'X' | 'Y'): boolean {
      const [start, end] =
        axis === 'X' ? (['left', 'right'] as const) : (['top', 'bottom'] as const);
      let box = element.getBoundingClientRect();
      for (let above = element.parentElement; above; above = above.parentElement) {
        const overflow = getComputedStyle(above)[`overflow${axis}`];
        const frame = above.getBoundingClientRect();
        const sticksOut = box[start] < frame[start] - SLACK || box[end] > frame[end] + SLACK;
        if (scrolls(overflow)) box = frame;
        else if (overflow !== 'visible' && sticksOut) return true;
        if (above.localName === 'dialog') break;
      }
      const edge = axis === 'X' ? innerWidth : innerHeight;
      // Only the Start screen scrolls as a whole, and only downwards.
      return box[end] > edge + SLACK && (axis === 'X' || document.querySelector('.app') !== null);
    }

    const root = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body;
    const shown = (selector: string) =>
      [...root.querySelectorAll(selector)].filter(
        (element) => element.checkVisibility() && !element.closest('.monaco-editor'),
      );
    const isCramped = ({ clientWidth, clientHeight, scrollHeight }: Element) =>
      clientWidth < SMALLEST_PANE.width ||
      (clientHeight < SMALLEST_PANE.height && scrollHeight > clientHeight + SLACK);
    return [
      ...shown('button, input, select, textarea, h1, h2')
        .filter((element) => isCutOff(element, 'X') || isCutOff(element, 'Y'))
        .map((element) => `cut off: ${nameOf(element)}`),
      ...shown('[aria-label="Transcript"], .panel-body, .library-table, .report-scroller')
        .filter(isCramped)
        .map((element) => `cramped: ${nameOf(element)}`),
    ];
  });
}

export async function faultsOn(page: Page): Promise<string[]> {
  return [...(await axeFindings(page)), ...(await layoutFaults(page))];
}
