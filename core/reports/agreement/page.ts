import { counted } from '../../util/plural.ts';
import {
  aboutIntervals,
  figureCautions,
  LABEL_EXCLUSIONS,
  labelNoun,
  leftOut,
} from '../document/basis.ts';
import { materialBounds, valueOrBounds } from '../document/bounds.ts';
import { agreementByGroup } from '../document/group-panels.ts';
import { emptyPage, type Page, type Panel, present, type Remedy } from '../document/model.ts';
import { integer, percent } from '../document/numbers.ts';
import { aboutWeights, isWeighted } from '../document/sampling.ts';
import type { AgreementContext } from '../document/subject.ts';
import {
  type EstimateStyle,
  estimateCell,
  explainedTable,
  type StatisticRow,
} from '../document/tables.ts';
import { isMissing } from '../estimates/types.ts';
import { anchoringDetails, anchoringPanel } from './anchoring-panel.ts';
import { confusedPanel, optionsPanel } from './option-panels.ts';
import { heatMapPanel, leftOutPanel, pairsPanel, profilesPanel } from './rater-tables.ts';
import type { AlphaScale, OptionAgreement } from './types.ts';

export const SCALE_NAMES: Record<AlphaScale, string> = {
  nominal: 'nominal',
  ordinal: 'ordinal',
  interval: 'interval',
  masi: 'MASI',
  jaccard: 'Jaccard',
};

export function agreementPage(subject: AgreementContext): Page {
  const { question } = subject;
  const { agreement } = question;
  if (question.type === 'text' || agreement.percent.value === null)
    return nothingToCompare(subject);
  const split = agreement.items - agreement.unanimous;
  const alone = question.basis.labels - agreement.labels;
  const aloneBecause =
    question.basis.sampling?.weighted === 'agreement'
      ? 'had no second, or lay outside the sample'
      : 'had no second to compare with';
  const heatMap = heatMapPanel(subject);
  const isBinary = question.type === 'binary';
  const hasOptions = agreement.options.length > 0;
  const hasManyRaters = agreement.raters > 2;
  return {
    finding: findingOf(subject),
    basis: [
      subject.link(agreement.items, subject.items(agreement.items), 'labelled more than once', {
        kind: 'agreement',
      }),
      ` with ${counted(agreement.labels, labelNoun(subject))} from ${counted(agreement.raters, 'rater')}, before adjudication: `,
      subject.link(
        agreement.unanimous,
        `${integer(agreement.unanimous)} unanimous`,
        'raters are unanimous',
        { kind: 'agreement', outcome: 'agreed' },
      ),
      ' and ',
      subject.link(split, `${integer(split)} split`, 'raters disagree', {
        kind: 'agreement',
        outcome: 'disagreed',
      }),
      '.',
      alone > 0 ? ` Another ${counted(alone, 'label')} ${aloneBecause}.` : '',
      ...leftOut(subject, LABEL_EXCLUSIONS),
      aboutWeights(subject, 'agreement'),
      aboutIntervals(question),
    ],
    cautions: present([
      ...figureCautions(subject),
      agreement.skewed && [
        'One answer has over 90% of the labels. Percent agreement is then high and alpha low almost regardless: read the specific agreement on the rare answer.',
      ],
    ]),
    panels: present([
      headlinePanel(subject),
      heatMap?.span !== undefined && heatMap,
      agreementByGroup(subject),
      hasOptions && !isBinary && optionsPanel(subject),
      !isBinary && confusedPanel(subject),
      hasManyRaters && leftOutPanel(subject),
      !isMissing(question.anchoring) && anchoringPanel(subject, question.anchoring),
      heatMap?.span === undefined && heatMap,
    ]),
    details: present([
      coefficientsPanel(subject),
      pairsPanel(subject),
      isBinary && optionsPanel(subject),
      profilesPanel(subject),
      anchoringDetails(subject),
    ]),
    remedies: [],
  };
}

function nothingToCompare(subject: AgreementContext): Page {
  const { basis, type, title } = subject.question;
  const excluded = leftOut(subject, LABEL_EXCLUSIONS);
  if (type === 'text') {
    const advice =
      'Agreement is not measured on free text. Export the labels to read them together.';
    return emptyPage(`${title} has ${counted(basis.labels, 'written answer')}`, [advice]);
  }
  const { handPicked, notBlind } = subject.question.excluded;
  const remedies: Remedy[] = present([
    'label',
    'import',
    handPicked.count + notBlind.count > 0 && 'count-more',
  ]);
  if (basis.labels === 0) {
    const advice =
      'Agreement needs two raters on the same items. Label some, or import a ratings table.';
    return emptyPage(`No rater’s label on ${title} counts yet`, [advice, ...excluded], ...remedies);
  }
  return emptyPage(
    basis.raters === 1 ? 'Agreement needs a second rater' : `No ${subject.noun} has two labels yet`,
    [
      `So far there ${basis.labels === 1 ? 'is' : 'are'} ${counted(basis.labels, 'label')} from ${counted(basis.raters, 'rater')}${excluded.length > 0 ? ' to count' : ''}. Have another rater label the same ${subject.nouns}, or import their labels.`,
      ...excluded,
    ],
    ...remedies,
  );
}

function byPrevalence(options: OptionAgreement[]): OptionAgreement[] {
  return options.toSorted((a, b) => (a.prevalence.value ?? 0) - (b.prevalence.value ?? 0));
}

function findingOf(subject: AgreementContext): string {
  const { type, agreement } = subject.question;
  const { alpha, withinOne, options, skewed, provisional } = agreement;
  const verb =
    type === 'multiple'
      ? 'choose the very same set'
      : type === 'step'
        ? 'point at the same step'
        : 'agree';
  const [rarest] = byPrevalence(options);
  const onRarest = type === 'binary' && skewed ? rarest?.specific.value : null;
  return present([
    `Raters ${verb} ${valueOrBounds(agreement.percent)} of the time`,
    withinOne?.value != null && `, and within one step ${percent(withinOne.value)}`,
    rarest &&
      onRarest != null &&
      `, and ${percent(onRarest)} when one says ${subject.word(rarest.option)}`,
    alpha.value === null ? '; alpha is undefined' : `; alpha is ${valueOrBounds(alpha, 'decimal')}`,
    [agreement.percent, alpha].some(materialBounds) &&
      `, depending on ${counted(agreement.unanswered, 'missing answer')}`,
    provisional && ' (provisional)',
  ]).join('');
}

function styleOf(subject: AgreementContext): EstimateStyle {
  const opens = subject.opens('labelled more than once', { kind: 'agreement' });
  return { opens, provisional: subject.question.agreement.provisional };
}

function headlinePanel(subject: AgreementContext): Panel {
  const { agreement, type } = subject.question;
  const style = styleOf(subject);
  const inPercent = { ...style, format: 'percent' } as const;
  const onlyPair = agreement.pairs.length === 1 ? agreement.pairs[0] : undefined;
  const chosen = (option: string) =>
    subject.opens(`a rater said ${subject.word(option)}`, { kind: 'agreement', option });
  const commonest = byPrevalence(agreement.options).at(-1);
  const specific = agreement.options.map(
    ({ option, specific }): StatisticRow => [
      'specific',
      estimateCell(specific, { ...inPercent, opens: chosen(option) }),
      subject.word(option),
    ],
  );
  return {
    title: 'Agreement',
    caption: isWeighted(subject.question, 'agreement') ? 'Weighted for the sample' : undefined,
    span: 4,
    table: explainedTable([
      ['alpha', estimateCell(agreement.alpha, style), SCALE_NAMES[agreement.alphaScale]],
      agreement.skewed && ['ac1', estimateCell(agreement.ac1, style)],
      onlyPair !== undefined && ['kappa', estimateCell(onlyPair.kappa, style)],
      ['percent', estimateCell(agreement.percent, inPercent)],
      agreement.withinOne && ['withinOne', estimateCell(agreement.withinOne, inPercent)],
      type === 'binary' && [
        'prevalence',
        estimateCell(agreement.prevalence, inPercent),
        subject.positive,
      ],
      type !== 'binary' &&
        commonest !== undefined && [
          'prevalence',
          estimateCell(commonest.prevalence, { ...inPercent, opens: chosen(commonest.option) }),
          `${subject.word(commonest.option)} (the commonest)`,
        ],
      ...(type === 'binary' ? specific : []),
    ]),
  };
}

function coefficientsPanel(subject: AgreementContext): Panel {
  const { alphas, fleiss, ac1, ac2 } = subject.question.agreement;
  const style = styleOf(subject);
  return {
    title: 'All coefficients',
    caption: 'Alpha on each scale, Fleiss’ kappa and Gwet’s coefficients',
    table: explainedTable([
      ...alphas.map(
        ({ scale, alpha }): StatisticRow => [
          'alpha',
          estimateCell(alpha, style),
          SCALE_NAMES[scale],
        ],
      ),
      ['fleiss', estimateCell(fleiss, style)],
      ['ac1', estimateCell(ac1, style)],
      ac2 && ['ac2', estimateCell(ac2.linear, style), 'linear'],
      ac2 && ['ac2', estimateCell(ac2.quadratic, style), 'quadratic'],
    ]),
  };
}
