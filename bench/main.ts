/** `npm run bench`: times the real window on seeded studies. docs/performance.md gives the method. */
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import { installedElectron } from '../scripts/launcher/electron.js';
import { browsing } from './speed/browsing.ts';
import { type Figure, tableOf } from './speed/figures.ts';
import { importing, rating } from './speed/importing.ts';
import { labeling } from './speed/labeling.ts';
import { launching } from './speed/launching.ts';
import { reading } from './speed/reading.ts';
import { reporting } from './speed/reporting.ts';
import { Site } from './speed/site.ts';

const FILLING = { importing, rating };
/** In the order that they run: the one that adds to the study comes last. */
const PARTS = { launching, reporting, browsing, reading, labeling };
/** A judge must not run out of trajectories while labeling is timed beside it. */
const SMALLEST = 10_000;

function sizesIn(text: string): number[] {
  const sizes = text.split(',').map(Number);
  if (sizes.every((size) => Number.isInteger(size) && size >= SMALLEST)) return sizes;
  throw new InvalidArgumentError(`Give whole numbers from ${SMALLEST}, as in 10000,100000.`);
}

const { sizes, only, keep } = program
  .name('npm run bench --')
  .option('--sizes <list>', 'trajectories in each study', sizesIn, [10_000, 100_000])
  .addOption(new Option('--only <part...>', 'time only these').choices(Object.keys(PARTS)))
  .option('--keep <folder>', 'keep the studies here, and use those that are there already')
  .parse()
  .opts<{ sizes: number[]; only?: string[]; keep?: string }>();

const electron = process.env.ELECTRON_EXEC_PATH || installedElectron();
if (!electron) throw new Error('Electron is not installed. "npm start" installs it.');

async function measure(site: Site): Promise<Figure[]> {
  const filling = existsSync(site.study) ? [] : Object.entries(FILLING);
  const wanted = Object.entries(PARTS).filter(([name]) => !only || only.includes(name));
  const figures: Figure[] = [];
  for (const [name, part] of [...filling, ...wanted]) {
    console.error(`${site.size.toLocaleString('en')} trajectories: ${name}`);
    await site.prepare();
    figures.push(...(await part(site)));
  }
  return figures;
}

const bySize = new Map<number, Figure[]>();
const root = keep ?? mkdtempSync(join(tmpdir(), 'concord-bench-'));
try {
  for (const size of sizes) {
    const folder = join(root, String(size));
    mkdirSync(folder, { recursive: true });
    bySize.set(size, await measure(new Site(electron, folder, size)));
  }
} finally {
  if (!keep) rmSync(root, { recursive: true, force: true });
}
console.log(`${cpus().length} × ${cpus()[0]?.model}\n\n${tableOf(bySize)}`);
