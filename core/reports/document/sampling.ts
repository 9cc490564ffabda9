import { sumOf } from '../../stats/arrays.ts';
import { counted, listNames } from '../../util/plural.ts';
import type { QuestionOutline } from '../page-reports.ts';
import type { DrawnSample, Sampling } from '../rates/types.ts';
import type { ReportScope } from '../types.ts';
import { type Page, type Panel, type Prose, present } from './model.ts';
import { integer, number } from './numbers.ts';
import { nounOf, type QuestionContext } from './subject.ts';
import { BLANK, countCell, label, termColumn } from './tables.ts';

const MOST_NAMED = 5;

/** For the caption of a figure that is saved without its page. */
export const WEIGHTED_NOTICE = 'Rates are weighted by each item’s chance of selection';

export function isWeighted({ basis }: QuestionOutline, figures: 'agreement' | 'judges'): boolean {
  const weighted = basis.sampling?.weighted;
  return weighted === 'all' || weighted === figures || basis.reweighting?.weighted === true;
}

function named(names: string[]): string {
  const shown = names.slice(0, MOST_NAMED).map((name) => `“${name}”`);
  if (names.length > shown.length) shown.push(`${names.length - shown.length} more`);
  return listNames(shown);
}

/**
 * The sentence after a page's counts, which warns that the weighted figures cannot be worked out
 * from them.
 */
export function aboutWeights(
  { question, report }: QuestionContext,
  figures: 'agreement' | 'judges',
) {
  const sampling = question.basis.reweighting ?? question.basis.sampling;
  if (!sampling || !isWeighted(question, figures)) return '';
  return ` Figures are weighted by each item’s chance of selection, to stand for ${counted(sampling.standsFor, nounOf(report))}. Counts are not weighted.`;
}

function aboutWaiting({ name, strata }: DrawnSample): string {
  const empty = strata.flatMap((each) => (each.labelled === 0 ? (each.name ?? name) : []));
  return `“${name}” is left out until each of its strata has a label, since its figures would be skewed. ${named(empty)} ${empty.length === 1 ? 'has' : 'have'} none yet.`;
}

export function samplingCautions({ basis: { sampling } }: QuestionOutline): Prose[] {
  return sampling?.waiting.map((sample) => [aboutWaiting(sample)]) ?? [];
}

export function isUnweightedByChoice(
  { basis }: QuestionOutline,
  { options }: ReportScope,
): boolean {
  const isUneven = basis.sampling !== null || basis.reweighting !== null;
  return isUneven && (options.unweighted || options.includeHandPicked);
}

export const UNWEIGHTED_CAUTION: Prose = [
  'Some items had a higher chance of being labelled, and these figures are not weighted for it. They describe the labelled items only, and can be far from the study’s.',
];

/**
 * A page that is empty only because a sample is incomplete says so, rather than that nothing is
 * labelled.
 */
export function whileWaiting(page: Page, { question }: QuestionContext): Page {
  const waiting = question.basis.sampling?.waiting ?? [];
  if (page.panels.length > 0 || waiting.length === 0) return page;
  const advice = `${waiting.map(aboutWaiting).join(' ')} To see the labels as they are, ask for unweighted figures.`;
  return {
    ...page,
    finding: 'No estimate until every stratum has a label',
    basis: [advice],
    remedies: ['label', 'unweighted'],
  };
}

function aboutSetAside({ setAside }: Sampling): string {
  if (setAside === 0) return '';
  return ` ${counted(setAside, 'practice or example item')} could not be drawn, and ${setAside === 1 ? 'is' : 'are'} not represented.`;
}

function aboutSize({ items, effectiveItems }: Sampling): string {
  return `The ${counted(items, 'labelled item')} have an effective sample size (Kish) of ${integer(Math.round(effectiveItems))}.`;
}

export function designPanel({ question }: QuestionContext): Panel | null {
  const { sampling } = question.basis;
  if (!sampling) return null;
  const { samples, waiting } = sampling;
  const rows = [...samples, ...waiting].flatMap((sample) =>
    sample.strata.map(({ name, size, drawn, labelled }) => [
      { text: sample.name, reason: waiting.includes(sample) ? 'Not counted yet.' : undefined },
      { text: name ?? 'All' },
      countCell(size),
      countCell(drawn),
      { ...countCell(labelled), warns: labelled === 0 },
      labelled === 0
        ? BLANK
        : { text: number(size / labelled, 'decimal', 1), exact: { value: size / labelled } },
    ]),
  );
  const pooling =
    samples.length > 1
      ? ' Each sample stands for the whole, and they are averaged by their effective sizes.'
      : '';
  return {
    title: 'Sampling design',
    caption: 'How the labelled items were drawn',
    table: {
      columns: [
        label('Sample'),
        label('Stratum'),
        { name: 'Drawn from' },
        { name: 'Drawn' },
        { name: 'Labelled' },
        termColumn('weight'),
      ],
      rows,
    },
    notes: samples.length > 0 ? [[aboutSize(sampling) + pooling + aboutSetAside(sampling)]] : [],
  };
}

function describeSample({ name, strata }: DrawnSample): string {
  const sum = (key: 'size' | 'drawn' | 'labelled') => integer(sumOf(strata, (each) => each[key]));
  const each = strata.map(
    ({ name, size, drawn }) => `${name}: ${integer(drawn)} of ${integer(size)}`,
  );
  const how =
    strata.length === 1
      ? 'at random'
      : `at random within ${strata.length} strata${strata.length <= MOST_NAMED ? ` (${each.join('; ')})` : ''}`;
  return ` “${name}” drew ${sum('drawn')} of ${sum('size')} items ${how}, and ${sum('labelled')} were labelled.`;
}

/** The design, for the methods paragraph. */
export function aboutDesign({ question }: QuestionContext): string[] {
  const { sampling } = question.basis;
  if (!sampling || sampling.samples.length === 0) return [];
  const { samples, weighted } = sampling;
  if (weighted === 'none') return samples.map(describeSample);
  const which =
    weighted === 'all' ? 'Agreement, the judges’ figures and rates were' : 'Agreement was';
  return present([
    ...samples.map(describeSample),
    aboutSetAside(sampling),
    ` ${which} weighted by inverse probability of selection, adjusted within each stratum for unlabelled items; counts were not.`,
    samples.length > 1 && ' The samples were pooled in proportion to their effective sizes.',
    ` ${aboutSize(sampling)}`,
  ]);
}
