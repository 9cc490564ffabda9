/**
 * How often a report's 95% intervals hold the true value, and how often it names a false winner, in
 * seeded simulations. It prints the tables of docs/coverage.md, and exits with 1 if any falls short.
 * `node bench/coverage.ts [STUDIES] [PART OF A NAME]`
 */
import { sumOf } from '../core/stats/arrays.ts';
import { DESIGNS } from './coverage/designs.ts';
import { fallsShort, measureCoverage, type Tally } from './coverage/measure.ts';
import { EQUAL, UNEQUAL, winnersOf } from './coverage/winners.ts';

const STUDIES = Number(process.argv[2] ?? 1000);
const ONLY = new RegExp(process.argv[3] ?? '');
const HEADLINES = [
  'trueRates.judges.corrected',
  'trueRates.humanOnly',
  'judges.recall',
  'agreement.alpha',
];

const percent = (part: number, whole: number) =>
  whole > 0 ? ((100 * part) / whole).toFixed(1) : '–';
const coverageOf = (tally?: Tally) => percent(tally?.held ?? 0, tally?.shown ?? 0);
const printRow = (cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`);

function printHeading(...names: string[]): void {
  console.log();
  printRow(names);
  printRow(names.map(() => '---'));
}

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

printHeading(
  'Design',
  'Corrected rate',
  'Human rate',
  'Recall',
  'Alpha',
  'Kinds',
  'The lowest',
  'Withheld',
  'No interval',
);
DESIGNS.forEach((design, place) => {
  if (!ONLY.test(`${place + 1} ${design.name}`)) return;
  const tallies = measureCoverage(design, STUDIES, place + 1);
  const all = [...tallies];
  const measured = all.filter(([, { shown }]) => shown >= STUDIES / 10);
  const [lowest] = measured.sort(([, a], [, b]) => a.held / a.shown - b.held / b.shown);
  const withheld = sumOf(all, ([, each]) => each.withheld);
  const bare = sumOf(all, ([, each]) => each.bare);
  const figures = withheld + bare + sumOf(all, ([, each]) => each.shown);
  printRow([
    design.name,
    ...HEADLINES.map((kind) => coverageOf(tallies.get(kind))),
    measured.length,
    `${coverageOf(lowest?.[1])}, \`${lowest?.[0]}\``,
    ...[withheld, bare].map((count) => (design.isSound ? percent(count, figures) : '')),
  ]);
  for (const [kind, tally] of all) {
    if (fallsShort(tally, STUDIES))
      fail(`  ${kind} held in only ${coverageOf(tally)}% of ${tally.shown}.`);
  }
  if (!design.isSound) return;
  if (withheld >= 0.05 * figures) fail('  Too many figures were withheld.');
  for (const kind of HEADLINES) {
    const times = tallies.get(kind)?.withheld ?? 0;
    if (times > 0.05 * (times + (tallies.get(kind)?.shown ?? 0)))
      fail(`  ${kind} was withheld ${times} times.`);
  }
});

printHeading('Contest', 'A winner is named');
for (const contest of [...EQUAL, ...UNEQUAL].filter(({ name }) => ONLY.test(`contest ${name}`))) {
  const named = winnersOf(contest, STUDIES).filter((winner) => winner !== null).length;
  printRow([contest.name, percent(named, STUDIES)]);
  if (EQUAL.includes(contest) && named > 0.05 * STUDIES) fail('  Too many false winners.');
}
