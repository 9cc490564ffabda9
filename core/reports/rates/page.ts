import { aboutIntervals, basisCautions, LABEL_EXCLUSIONS, leftOut } from '../document/basis.ts';
import { intervalOrBounds, materialBounds, valueOrBounds } from '../document/bounds.ts';
import { ratesByGroup } from '../document/group-panels.ts';
import {
  emptyPage,
  type Page,
  type Panel,
  type Prose,
  present,
  type ReportView,
} from '../document/model.ts';
import { integer } from '../document/numbers.ts';
import { amongSampled } from '../document/sampled-part.ts';
import { designPanel } from '../document/sampling.ts';
import type { QuestionContext, RateContext } from '../document/subject.ts';
import { isThinSample } from '../document/tables.ts';
import { accuracyOf } from '../judges/best-judge.ts';
import { comparisonPanel, ratesPanel } from './rate-panels.ts';
import type { JudgeRate, SampleDesign, TrueRate } from './types.ts';

const DESIGNS: Record<SampleDesign, string> = {
  census: 'which is all that have a reference',
  random: 'drawn as a simple random sample',
  stratified: 'drawn as a stratified sample with known probabilities',
  validation: 'which form a separate validation set',
  'hand-picked': 'picked by hand',
  unknown: 'chosen in a way that was not declared',
};

export const RATE_METHODS: Record<NonNullable<JudgeRate['method']>, [name: string, how: string]> = {
  census: [
    'Census',
    'People looked at every item, so no judge is needed. The interval treats the study as a sample of similar items.',
  ],
  'ppi++': [
    'PPI++',
    'It starts from the human rate in the sample, and moves it by how the judge’s answers on the unlabelled items differ from its answers on the sample. A better judge narrows the interval; a poor one is ignored.',
  ],
  'design-weighted-ppi++': [
    'Design-weighted PPI++',
    'It corrects the judge’s mean over all items by its errors on the sample, each weighted by the number of items that it stands for.',
  ],
  'rogan-gladen': [
    'Rogan–Gladen',
    'It corrects the flagged share of the unlabelled items by the judge’s recall and specificity on the validation set, and assumes that those carry over.',
  ],
};

/** How the sample was chosen, as a phrase that follows its size. */
export function designOf({ question }: QuestionContext, { design, weighted }: TrueRate): string {
  if (weighted && question.basis.reweighting) return 'weighted to match the rest';
  return DESIGNS[design] + (design === 'stratified' ? ', and weighted by them' : '');
}

export function trueRatePage(subject: RateContext, view?: ReportView): Page {
  const { question } = subject;
  const { trueRates } = question;
  const [first] = trueRates;
  if (!first)
    return emptyPage(`${question.title} has no options whose rate could be estimated`, [
      'Choose a question with options.',
    ]);
  if (first.labelled === 0 && first.judges.length === 0) {
    const advice = `Label a random sample. With a judge’s verdicts on the other ${subject.nouns}, the same labels give a narrower interval.`;
    return emptyPage('A true rate needs human labels', [advice], 'label', 'import');
  }
  // Leads with the most accurate judge that can be corrected. Choosing the narrowest interval would
  // make it falsely narrow.
  const [ofPart] = question.sampledPart?.trueRates ?? [];
  const accuracy = ({ judge }: JudgeRate) => {
    const summary = (question.sampledPart ?? question).judges[judge];
    return summary ? accuracyOf(summary) : -1;
  };
  const [best] = (ofPart ?? first).judges
    .filter(({ corrected }) => corrected.value !== null)
    .sort((a, b) => accuracy(b) - accuracy(a));
  const named = (name: string | null | undefined) =>
    first.judges.find(({ judge }) => judge === name);
  const lead = named(view?.judge) ?? named(best?.judge) ?? first.judges[0];
  const isUndeclared = first.design === 'unknown' && first.labelled > 0;
  const sample = subject.link(
    first.labelled,
    subject.items(first.labelled),
    'the labelled sample',
    { kind: 'sample' },
  );
  return {
    finding: findingOf(subject, lead?.judge),
    basis:
      first.labelled === 0
        ? [
            first.design === 'stratified'
              ? 'No label of the sample can be counted yet.'
              : 'Nothing has a human reference yet. Label a random sample to correct the judges’ rates.',
          ]
        : [
            'From human labels on ',
            sample,
            `, ${designOf(subject, first)}.`,
            ...leftOut(subject, [...LABEL_EXCLUSIONS, 'ties']),
            aboutIntervals(question),
          ],
    cautions: present([
      ...basisCautions(question, subject.report),
      first.humanOnly.value === null &&
        first.humanOnly.code === 'not_validation' && [first.humanOnly.reason],
      isUndeclared && [
        'The right correction depends on how the labelled items were chosen, and imported labels do not record that. Declare it to get an estimate.',
      ],
    ]),
    panels: present([
      comparisonPanel(subject, lead?.judge),
      methodPanel(lead),
      ratesPanel(subject),
      ratesByGroup(subject, lead?.judge),
      designPanel(subject),
    ]),
    details: [],
    chosenJudge: first.judges.length > 1 ? lead?.judge : undefined,
    remedies: isUndeclared ? ['declare-selection'] : first.labelled === 0 ? ['label'] : [],
  };
}

/** A census needs no correction, and its human rate covers the items on which the judge failed. */
function bestOf(rate: TrueRate, judge: string | undefined) {
  const own = rate.judges.find((each) => each.judge === judge);
  const isCorrected = own !== undefined && own.corrected.value !== null && rate.design !== 'census';
  return isCorrected
    ? { rate, own, estimate: own.corrected, provisional: own.provisional }
    : { rate, own, estimate: rate.humanOnly, provisional: isThinSample(rate) };
}

function findingOf(subject: RateContext, judge: string | undefined): string {
  const { trueRates, sampledPart, type, when } = subject.question;
  const isOfPart = sampledPart?.trueRates.some(
    (rate) => bestOf(rate, judge).estimate.value !== null,
  );
  const [top] = ((isOfPart && sampledPart?.trueRates) || trueRates)
    .map((rate) => bestOf(rate, judge))
    .sort((a, b) => (b.estimate.value ?? -1) - (a.estimate.value ?? -1));
  if (!top) return '';
  const { rate, own, estimate, provisional } = top;
  const word = subject.word(rate.option);
  const isCensus = rate.design === 'census';
  // Two rates of different items, shown side by side, would be misread as the judge's error.
  const isComparable =
    own?.corrected.value !== null ||
    !['fully_labelled', 'partial_pool'].includes(own.corrected.code);
  const raw =
    own?.raw.value == null || !isComparable
      ? ''
      : `; uncorrected, ${own.judge} says ${valueOrBounds(own.raw)}`;
  if (estimate.value === null) {
    return type === 'binary'
      ? `The true ${word} rate cannot be estimated yet${raw}`
      : 'The true rates cannot be estimated yet';
  }
  const share = intervalOrBounds(estimate);
  const which = rate.design === 'validation' ? `the unlabelled ${subject.nouns}` : subject.nouns;
  const whom = when ? ' of those asked' : isOfPart ? '' : ` of ${which}`;
  const lead =
    type === 'binary'
      ? `${isCensus ? '' : 'An estimated '}${share}${whom} are ${word}`
      : `The commonest answer is ${word}, at ${share} of those ${when ? 'asked' : 'answered'}`;
  return present([
    isOfPart
      ? amongSampled(subject) + lead.replace(/^[A-Z]/, (first) => first.toLowerCase())
      : lead,
    materialBounds(estimate) &&
      rate.undecided > 0 &&
      `, depending on ${integer(rate.undecided)} that raters left undecided`,
    raw,
    provisional && ' (provisional)',
  ]).join('');
}

function methodPanel(lead: JudgeRate | undefined): Panel {
  const bias: Prose = [
    'A judge’s flagged share mixes the true rate with its misses and false alarms. More verdicts narrow its interval, but do not move it toward the truth.',
  ];
  if (lead?.method) {
    const [name, how] = RATE_METHODS[lead.method];
    return { title: `Method: ${name}`, span: 2, notes: [bias, [how]] };
  }
  const choices =
    'A random sample is corrected by PPI++, a stratified one by its design-weighted form, and a separate validation set by Rogan–Gladen. Hand-picked labels support no estimate.';
  return { title: 'Correcting a judge’s rate', span: 2, notes: [bias, [choices]] };
}
