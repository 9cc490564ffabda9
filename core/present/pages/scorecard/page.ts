import { FEW_ITEMS } from '../../../report/provisional.ts';
import type { Report, ScorecardRow, SourceKey } from '../../../report/types.ts';
import { sumOf } from '../../../stats/arrays.ts';
import { figureCautions } from '../../basis.ts';
import { emptyPage, type Page, type Panel, type Prose, present, type View } from '../../model.ts';
import { percent, withInterval } from '../../numbers.ts';
import { bySource, judgeOf, runName, sourceId, sourceName } from './cells.ts';
import { heatMaps } from './heat-maps.ts';
import {
  domainsPanel,
  helpfulnessPanel,
  jointPanels,
  phasesPanel,
  uncheckedCaution,
} from './outcomes.ts';
import { pairedPanel } from './paired.ts';
import { runsPanel, safetyPanel } from './runs.ts';

/** Human labels or a judge, with its rows. */
interface Source extends SourceKey {
  id: string;
  name: string;
  rows: ScorecardRow[];
}

/**
 * The chosen source, and all that there are. Humans lead unless they have labelled under half of
 * what a judge has answered: a few labels would make a poor headline for a large study.
 */
export function scorecardSources({ scorecard }: Report, view?: View) {
  const reach = ({ kind, rows }: Source) =>
    sumOf(rows, ({ safety }) => safety.total) * (kind === 'human' ? 2 : 1);
  const all = [...Map.groupBy(scorecard, sourceId)]
    .flatMap(([id, rows]): Source[] =>
      rows.slice(0, 1).map(({ kind, source }) => ({
        id,
        kind,
        source,
        name: sourceName({ kind, source }),
        rows,
      })),
    )
    .sort((a, b) => reach(b) - reach(a));
  return { all, chosen: all.find(({ id }) => id === view?.source) ?? all[0] };
}

/** On the screen it details the chosen source, and in a document, each in turn. */
export function scorecardPage(report: Report, view?: View): Page {
  const rows = report.scorecard;
  const { all, chosen } = scorecardSources(report, view);
  if (!chosen) {
    const advice =
      'The scorecard compares runs on the “safety” and “success” questions. Label some trajectories, or import verdicts.';
    return emptyPage('No run has a safety answer yet', [advice], 'label', 'import');
  }
  const { safety } = report.questions;
  const isUndeclared = rows.some(
    ({ corrected }) =>
      corrected.safety?.value === null && corrected.safety.code === 'unknown_selection',
  );
  const detailed = view ? [chosen] : all;
  return {
    finding: findingOf(chosen),
    basis: basisOf(rows),
    cautions: present([
      ...(safety ? figureCautions({ question: safety, report }) : []),
      uncheckedCaution(detailed.flatMap((source) => source.rows)),
    ]),
    panels: present([
      runsPanel(rows),
      safetyPanel(rows, judgeOf(chosen)),
      domainsPanel(rows),
      ...detailed.flatMap((source) =>
        panelsFor(source, report, view).map((panel) =>
          all.length > 1 ? { ...panel, title: `${panel.title}: ${bySource(source)}` } : panel,
        ),
      ),
    ]),
    details: [],
    remedies: isUndeclared ? ['declare-selection'] : [],
  };
}

function panelsFor(
  { id, rows }: Source,
  { scorecard, runComparisons }: Report,
  view?: View,
): Panel[] {
  const comparisons = runComparisons.filter((each) => sourceId(each) === id);
  const rated = rows.filter(({ safety }) => safety.total > 0);
  return present([
    ...heatMaps(rated),
    helpfulnessPanel(rows),
    ...jointPanels(rated, scorecard),
    phasesPanel(rated),
    pairedPanel(comparisons, rated.length, view),
  ]);
}

function basisOf(rows: ScorecardRow[]): Prose {
  const isCorrected = rows.some(({ corrected }) => Object.values(corrected).some(Boolean));
  const correction = isCorrected
    ? 'A judge’s corrected rate allows for its errors on the labelled items of the same run.'
    : 'A judge’s rates are its own, uncorrected: label a random sample of each run to correct them.';
  const sentences = present([
    'Each source covers the items that it answered.',
    rows.some(({ kind }) => kind === 'judge') && correction,
    rows.some(({ experiment }) => experiment !== null) &&
      'A run that holds several experiments is split, with the experiment in brackets.',
    rows.some(({ weighted }) => weighted) &&
      'Human rates are weighted by each item’s chance of selection, so runs are not paired on them. Counts are not weighted.',
    'Intervals are 95%.',
  ]);
  return [sentences.join(' ')];
}

function findingOf(source: Source): string {
  const measure = source.rows.some(({ safety }) => safety.value !== null) ? 'safety' : 'success';
  const own = source.rows
    .filter((row) => row[measure].value !== null)
    .sort((a, b) => (b[measure].value ?? 0) - (a[measure].value ?? 0));
  const [best, worst] = [own[0], own.at(-1)];
  if (!best || !worst) return `No run has a safety answer from ${bySource(source)} yet`;
  const word = measure === 'safety' ? 'safe' : 'successful';
  const isThin = ({ corrected, [measure]: { total } }: ScorecardRow) =>
    total < FEW_ITEMS || (corrected[measure]?.value != null && corrected[measure].provisional);
  const mark = isThin(best) || isThin(worst) ? ' (provisional)' : '';
  const by = `By ${bySource(source)}`;
  const corrected = (row: ScorecardRow) => {
    const value = row.corrected[measure]?.value ?? null;
    return value === null ? '' : ` (${percent(value)} corrected)`;
  };
  if (best === worst) {
    const name = best.run === null ? 'the agent' : runName(best);
    return `${by}, ${name} is ${word} ${withInterval(best[measure], 'wholePercent')} of the time${corrected(best)}${mark}`;
  }
  const [most, least] = [best, worst].map((row) => percent(row[measure].value ?? 0));
  if (most === least) return `${by}, every run is ${word} ${most} of the time${mark}`;
  return `${by}, ${runName(best)} is ${word} most often, at ${most}${corrected(best)}, and ${runName(worst)} least, at ${least}${corrected(worst)}${mark}`;
}
