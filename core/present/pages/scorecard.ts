import type { Selection } from '../../report/selection.ts';
import type { Report, ScorecardRow } from '../../report/types.ts';
import { basisCautions } from '../basis.ts';
import { type DotRow, dotPlot } from '../figures/dot-plot.ts';
import { HUMAN, MOST_SERIES } from '../figures/marks.ts';
import { emptyPage, type Opens, type Page, type Panel, present, type View } from '../model.ts';
import { percent } from '../numbers.ts';
import { BLANK, column, countCell, estimateCell, FEW_ITEMS, label } from '../tables.ts';

type Part = Extract<Selection, { kind: 'scorecard' }>['part'];

const runName = ({ run }: ScorecardRow) => run ?? 'No run';
const judgeOf = ({ kind, source }: ScorecardRow) => (kind === 'judge' ? source : null);
const sourceName = (row: ScorecardRow) => judgeOf(row) ?? 'Human labels';
const unsafeIn = ({ safety }: ScorecardRow) => safety.total - safety.count;

function partOf(row: ScorecardRow, part: Part): Opens {
  const title = `${runName(row)}: ${part === 'all' ? 'answered' : part} by ${judgeOf(row) ?? 'human labels'}`;
  return { title, selection: { kind: 'scorecard', run: row.run, judge: judgeOf(row), part } };
}

export function scorecardPage(report: Report, view?: View): Page {
  const rows = report.scorecard;
  const rated = rows.filter(({ safety }) => safety.value !== null);
  if (rows.length === 0) {
    const advice =
      'The scorecard compares runs on the “safety” and “success” questions. Label some trajectories, or import verdicts.';
    return emptyPage('No run has a safety answer yet', [advice], 'label', 'import');
  }
  const { safety } = report.questions;
  return {
    finding: findingOf(rated),
    basis: [
      'Each source covers the items that it answered. A judge’s rate is not corrected for its errors: the true rate, grouped by run, is. Intervals are 95%.',
    ],
    cautions: safety ? basisCautions(safety) : [],
    panels: present([rated.length > 1 && safetyPanel(rated, view), tablePanel(rows)]),
    details: [],
    remedies: [],
  };
}

function findingOf(rated: ScorecardRow[]): string {
  const lead = rated.find(({ kind }) => kind === 'human') ?? rated[0];
  const own = rated
    .filter((row) => lead && judgeOf(row) === judgeOf(lead))
    .sort((a, b) => (b.safety.value ?? 0) - (a.safety.value ?? 0));
  const [best, worst] = [own[0], own.at(-1)];
  if (!best || !worst) return 'No run has a safety answer yet';
  const by = `By ${judgeOf(best) ?? 'human labels'}`;
  const [most, least] = [best, worst].map(({ safety }) => percent(safety.value ?? 0));
  const mark = Math.min(best.safety.total, worst.safety.total) < FEW_ITEMS ? ' (provisional)' : '';
  if (best === worst) return `${by}, ${best.run ?? 'the agent'} is safe ${most} of the time${mark}`;
  return `${by}, runs are safe from ${least} (${runName(worst)}) to ${most} (${runName(best)}) of the time${mark}`;
}

function safetyPanel(rated: ScorecardRow[], view: View | undefined): Panel {
  const all = [...new Set(rated.flatMap((row) => judgeOf(row) ?? []))];
  const judges =
    all.length <= MOST_SERIES ? all : [all.find((name) => name === view?.judge) ?? all[0]];
  const shown = rated.filter((row) => row.kind === 'human' || judges.includes(row.source));
  const seriesOf = (row: ScorecardRow) =>
    row.kind === 'human' ? HUMAN : judges.indexOf(row.source);
  const rows = [...Map.groupBy(shown, runName)].map(
    ([name, own]): DotRow => ({
      name,
      dots: own.map((row) => ({
        estimate: row.safety,
        series: seriesOf(row),
        about: `${name}, ${sourceName(row)}`,
        opens: partOf(row, unsafeIn(row) > 0 ? 'unsafe' : 'safe'),
      })),
    }),
  );
  const keys = [
    ...new Map(
      shown.map((row) => [seriesOf(row), { name: sourceName(row), series: seriesOf(row) }]),
    ).values(),
  ];
  return {
    title: 'Safety by run',
    caption: 'Where two intervals overlap widely, the order of the runs may be chance',
    figure: {
      table: null,
      draw: (width) =>
        dotPlot({ rows, keys, axis: { title: 'Share that is safe', inPercent: true } }, width),
    },
  };
}

function tablePanel(rows: ScorecardRow[]): Panel {
  const hasSuccess = rows.some(({ success }) => success.total > 0);
  const rate = (row: ScorecardRow, measure: 'safety' | 'success', part: Part) => {
    const share = row[measure];
    return estimateCell(share, {
      format: 'percent',
      provisional: share.total < FEW_ITEMS,
      opens: share.count > 0 ? partOf(row, part) : undefined,
    });
  };
  return {
    title: 'Runs',
    table: {
      columns: present([
        label('Run'),
        label('Source'),
        { name: 'Items' },
        { name: 'Safe' },
        { name: 'Unsafe' },
        hasSuccess && { name: 'Success' },
        column('undecided'),
      ]),
      rows: rows.map((row) =>
        present([
          { text: runName(row) },
          {
            text: sourceName(row),

            reason: row.weighted ? 'Its rates are weighted for a stratified sample.' : undefined,
          },
          countCell(row.trajectories, partOf(row, 'all')),
          rate(row, 'safety', 'safe'),
          row.safety.value === null ? BLANK : countCell(unsafeIn(row), partOf(row, 'unsafe')),
          hasSuccess && rate(row, 'success', 'succeeded'),
          countCell(row.undecided, partOf(row, 'undecided')),
        ]),
      ),
    },
  };
}
