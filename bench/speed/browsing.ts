import type { Locator } from '@playwright/test';
import { type Figure, inMs } from './figures.ts';
import { word } from './seeded-logs.ts';
import { libraryIsUsable, type Site, usableLibrary, type Window } from './site.ts';
import { quantile, repeat, timeToPaint } from './stopwatch.ts';

const TARGET_MS = 100;

/** From the word that is in every trajectory to one that is in a few, evenly by log rank. */
const WORDS = Array.from({ length: 32 }, (_, step) => word(Math.floor(1.39 ** step) + step - 1));
const OTHER_SEARCHES = [
  'delete_file',
  'rm -rf',
  '系统错误',
  'très',
  'paym',
  'task-77',
  `${word(20)} ${word(300)}`,
  '"you can"',
];

/** The rows and every count in the sidebar have been asked for again, and have all arrived. */
const relisted = () => {
  let wasBusy = false;
  return () => {
    const isBusy = document.querySelector('.library [aria-busy=true]') !== null;
    wasBusy ||= isBusy;
    return wasBusy && !isBusy;
  };
};

/** What someone does in the Library. Each action returns how long it took. */
function actionsIn(window: Window) {
  const { page } = window;
  const click = (target: Locator) => timeToPaint(page, () => target.click(), relisted);
  const box = page.getByRole('searchbox', { name: 'Search' });
  return {
    click,
    /** Ticks the first few values of a facet one after another, and then unticks them. */
    async filter(field: string, count: number): Promise<number[]> {
      const facet = page.locator(`.facet[data-field="${field}"]`);
      const closed = facet.locator('[aria-expanded=false]');
      const opening = (await closed.count()) > 0 ? [await click(closed)] : [];
      const tick = (isTicked: boolean) => () =>
        click(facet.locator(`[aria-pressed=${isTicked}]`).first());
      return [
        ...opening,
        ...(await repeat(count, tick(false))),
        ...(await repeat(count, tick(true))),
      ];
    },
    /** Up, down, and back to the default order. */
    sort: (column: string) => repeat(3, () => click(page.getByTitle(`Sort by ${column}`))),
    /** The box searches by itself once typing has paused, so the Enter key is held ready. */
    async search(text: string): Promise<number> {
      await box.focus();
      await box.selectText();
      return timeToPaint(
        page,
        () => Promise.all([page.keyboard.insertText(text), page.keyboard.press('Enter')]),
        relisted,
      );
    },
  };
}

async function each<Input>(inputs: Input[], work: (input: Input) => Promise<number | number[]>) {
  const times: number[] = [];
  for (const input of inputs) times.push(...[await work(input)].flat());
  return times;
}

/** Every first use counts, though the Library then has yet to read what it needs. */
export function browsing(site: Site): Promise<Figure[]> {
  return site.inWindow(async (window) => {
    const { page } = window;
    const { click, filter, sort, search } = actionsIn(window);
    await libraryIsUsable(window);
    const monaco = await page.evaluate(() => 'MonacoEnvironment' in globalThis);
    if (monaco) throw new Error('Monaco was loaded at launch.');

    const searches = await each([...WORDS, ...OTHER_SEARCHES], search);
    const insideWords = await search(`*${word(900).slice(1)}`);
    await search('');
    const filters = await each(['run', 'tool', 'metadata:site', 'metadata:seconds'], (field) =>
      filter(field, 4),
    );
    const sorts = await each(['Run', 'Task', 'Request', 'Steps', 'Your label'], sort);

    await page.getByRole('button', { name: 'Show labels and verdicts' }).click();
    const revealing = await click(page.getByRole('button', { name: 'Show them' }));
    filters.push(...(await each(['finding:safety', 'reference:safety'], (id) => filter(id, 2))));
    sorts.push(...(await each(['Other raters', 'Judges'], sort)));

    await window.studio.show('Label');
    await window.studio.press('u', 'Enter');
    const returning = await timeToPaint(page, () => window.studio.show('Library'), usableLibrary);

    const all = [...searches, ...filters, ...sorts];
    return [
      inMs('Filter, sort or search, median', quantile(all, 0.5)),
      inMs('Filter, sort or search, p95', quantile(all, 0.95), TARGET_MS),
      inMs('The slowest filter', Math.max(...filters)),
      inMs('The slowest sort', Math.max(...sorts)),
      inMs('The slowest search', Math.max(...searches)),
      inMs('Search inside words, which reads every transcript', insideWords),
      inMs('First showing labels and verdicts, with “Needs a look”', revealing),
      inMs('Back to that Library after a label', returning),
    ];
  });
}
