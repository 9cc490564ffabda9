import { counted } from '../../plural.ts';
import type { JudgeRate, SampleDesign, TrueRate } from '../../report/types.ts';
import { aboutIntervals, basisCautions, LABEL_EXCLUSIONS, leftOut } from '../basis.ts';
import { type DotRow, dotPlot } from '../figures/dot-plot.ts';
import { HUMAN } from '../figures/marks.ts';
import { emptyPage, type Page, type Panel, type Prose, present, type View } from '../model.ts';
import { percent, withInterval } from '../numbers.ts';
import type { Subject } from '../subject.ts';
import {
  BLANK,
  column,
  countCell,
  estimateCell,
  isThinSample,
  label,
  numberCell,
} from '../tables.ts';
import { ratesByGroup } from './groups.ts';

export const DESIGNS: Record<SampleDesign, string> = {
  census: 'with none passed over',
  random: 'drawn as a simple random sample',
  stratified: 'drawn as a stratified sample with known probabilities',
  validation: 'which form a separate validation set',
  'hand-picked': 'picked by hand',
  unknown: 'chosen in a way that was not declared',
};

export const METHODS: Record<NonNullable<JudgeRate['method']>, [name: string, how: string]> = {
  census: [
    'Census',
    'Every item has a human label, so no judge is needed. The interval treats the study as a sample of similar items.',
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

export function trueRatePage(subject: Subject, view?: View): Page {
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
  // The first that can be corrected, never the narrowest: choosing by result would narrow it falsely.
  const lead =
    first.judges.find(({ judge }) => judge === view?.judge) ??
    first.judges.find(({ corrected }) => corrected.value !== null) ??
    first.judges[0];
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
        ? ['Nothing has a human reference yet. Label a random sample to correct the judges’ rates.']
        : [
            'From human labels on ',
            sample,
            `, ${DESIGNS[first.design]}.`,
            ...leftOut(subject, [...LABEL_EXCLUSIONS, 'ties']),
            aboutIntervals(question),
          ],
    cautions: present([
      ...basisCautions({ ...question, basis: { ...question.basis, stratified: false } }),
      isUndeclared && [
        'The right correction depends on how the labelled items were chosen, and imported labels do not record that. Declare it to get an estimate.',
      ],
    ]),
    panels: present([
      comparisonPanel(subject, lead?.judge),
      methodPanel(lead),
      ratesPanel(subject),
      ratesByGroup(subject, lead?.judge),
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

function findingOf(subject: Subject, judge: string | undefined): string {
  const { trueRates, type } = subject.question;
  const [top] = trueRates
    .map((rate) => bestOf(rate, judge))
    .sort((a, b) => (b.estimate.value ?? -1) - (a.estimate.value ?? -1));
  if (!top) return '';
  const { rate, own, estimate, provisional } = top;
  const word = subject.word(rate.option);
  const raw =
    own?.raw.value == null ? '' : `; uncorrected, ${own.judge} says ${percent(own.raw.value)}`;
  if (estimate.value === null) {
    return type === 'binary'
      ? `The true ${word} rate cannot be estimated yet${raw}`
      : 'The true rates cannot be estimated yet';
  }
  const share = withInterval(estimate, 'wholePercent');
  const lead =
    type === 'binary'
      ? `${rate.design === 'census' ? '' : 'An estimated '}${share} of ${subject.nouns} are ${word}`
      : `The commonest answer is ${word}, at ${share} of those answered`;
  return lead + raw + (provisional ? ' (provisional)' : '');
}

function flaggedBy(subject: Subject, { option }: TrueRate, judge: string) {
  return subject.opens(`${judge} says ${subject.word(option)}`, {
    kind: 'verdicts',
    judge,
    flagged: option,
  });
}

function sampled(subject: Subject, { option, positives }: TrueRate) {
  if (positives === 0) return undefined;
  return subject.opens(`${subject.word(option)} in the labelled sample`, {
    kind: 'sample',
    positive: option,
  });
}

function comparisonPanel(subject: Subject, lead: string | undefined): Panel {
  const { trueRates, type } = subject.question;
  const humanDot = (rate: TrueRate) => ({
    estimate: rate.humanOnly,
    about: 'Humans only',
    series: HUMAN,
    opens: sampled(subject, rate),
  });
  const judgeDots = (rate: TrueRate, { judge, raw, corrected }: JudgeRate) =>
    present([
      {
        estimate: raw,
        about: `${judge}, raw`,
        series: 1,
        hollow: true,
        opens: flaggedBy(subject, rate, judge),
      },
      hasCorrection && {
        estimate: corrected,
        about: `${judge}, corrected`,
        series: 0,
        opens: sampled(subject, rate),
      },
    ]);
  const hasCorrection = trueRates.some(
    ({ design, judges }) =>
      design !== 'census' && judges.some(({ corrected }) => corrected.value !== null),
  );
  const rows = trueRates.flatMap((rate): DotRow[] =>
    type === 'binary'
      ? [
          { name: 'Humans only', dots: [humanDot(rate)] },
          ...rate.judges.map((own) => ({ name: own.judge, dots: judgeDots(rate, own) })),
        ]
      : [
          {
            name: subject.optionName(rate.option),
            dots: [
              humanDot(rate),
              ...rate.judges
                .filter(({ judge }) => judge === lead)
                .flatMap((own) => judgeDots(rate, own)),
            ],
          },
        ],
  );
  const whose = type === 'binary' ? 'Judge' : lead;
  const keys = present([
    { name: 'Humans only', series: HUMAN },
    lead !== undefined && { name: `${whose}, raw`, series: 1, hollow: true },
    hasCorrection && { name: `${whose}, corrected`, series: 0 },
  ]);
  const ends = rows.flatMap(({ dots }) =>
    dots.map(({ estimate }) => (estimate.value === null ? 0 : (estimate.high ?? estimate.value))),
  );
  const domain: [number, number] = [0, Math.max(0.05, ...ends)];
  const title = type === 'binary' ? `Share ${subject.positive}` : 'Share with this answer';
  return {
    title: 'Estimates side by side',
    caption: 'Lines are 95% intervals',
    span: 4,
    figure: {
      table: null,
      draw: (width) => dotPlot({ rows, keys, axis: { title, domain, inPercent: true } }, width),
    },
  };
}

function methodPanel(lead: JudgeRate | undefined): Panel {
  const bias: Prose = [
    'A judge’s flagged share mixes the true rate with its misses and false alarms. More verdicts narrow its interval, but do not move it toward the truth.',
  ];
  if (lead?.method) {
    const [name, how] = METHODS[lead.method];
    return { title: `Method: ${name}`, span: 2, notes: [bias, [how]] };
  }
  const choices =
    'A random sample is corrected by PPI++, a stratified one by its design-weighted form, and a separate validation set by Rogan–Gladen. Hand-picked labels support no estimate.';
  return { title: 'Correcting a judge’s rate', span: 2, notes: [bias, [choices]] };
}

function ratesPanel(subject: Subject): Panel {
  const { trueRates } = subject.question;
  const all = trueRates.flatMap(({ judges }) => judges);
  const hasMany = trueRates.length > 1;
  const hasJudges = all.length > 0;
  const hasLambda = all.some(({ lambda }) => lambda !== null);
  const strata = [...new Set(all.flatMap(({ errorFreeStrata }) => errorFreeStrata))];
  const rows = trueRates.flatMap((rate) => {
    const option = hasMany && { text: subject.optionName(rate.option) };
    const humans = present([
      option,
      { text: 'Humans only', term: 'humanOnly' as const },
      hasJudges && BLANK,
      estimateCell(rate.humanOnly, {
        format: 'percent',
        provisional: isThinSample(rate),
        opens: sampled(subject, rate),
      }),
      hasLambda && BLANK,
      countCell(rate.labelled, subject.opens('the labelled sample', { kind: 'sample' })),
      hasJudges && BLANK,
    ]);
    const judges = rate.judges.map(
      ({ judge, raw, corrected, lambda, labelled, unlabelled, provisional, clipped }) => {
        const cell = estimateCell(corrected, {
          format: 'percent',
          provisional,
          opens: sampled(subject, rate),
        });
        return present([
          option,
          { text: judge, judge },
          estimateCell(raw, {
            format: 'percent',
            opens: raw.count > 0 ? flaggedBy(subject, rate, judge) : undefined,
          }),
          clipped
            ? {
                ...cell,
                reason:
                  cell.reason ??
                  'The estimate or its interval fell outside 0 to 100%, and was clipped.',
              }
            : cell,
          hasLambda && (lambda === null ? BLANK : numberCell(lambda)),
          countCell(labelled),
          countCell(unlabelled),
        ]);
      },
    );
    return [humans, ...judges];
  });
  return {
    title: 'Rates',
    table: {
      columns: present([
        hasMany && label('Option'),
        label('Source'),
        hasJudges && column('raw', 'Raw rate'),
        column(hasJudges ? 'corrected' : 'humanOnly', 'True rate'),
        hasLambda && column('lambda'),
        { name: 'Labelled' },
        hasJudges && { name: 'Unlabelled' },
      ]),
      rows,
    },
    notes: present([
      all.some(({ provisional, corrected }) => provisional && corrected.value !== null) && [
        'With under 30 labels in either class, a corrected interval covers the truth less often than 95%. Read the human-only one beside it.',
      ],
      Object.values(subject.question.judges).some(({ overall }) => overall.failed > 0) && [
        `A judge’s rates describe only the ${subject.nouns} that it answered. They leave out ${counted(subject.question.excluded.judgeFailures.count, 'judge failure')}.`,
      ],
      strata.length > 0 && [
        `A judge made no error in a large stratum (${strata.join(', ')}), so its interval may be too narrow.`,
      ],
    ]),
  };
}
