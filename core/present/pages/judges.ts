import { counted } from '../../plural.ts';
import { isMissing } from '../../report/types.ts';
import {
  aboutIntervals,
  basisCautions,
  LABEL_EXCLUSIONS,
  leftOut,
  referenceSources,
} from '../basis.ts';
import { MOST_SERIES } from '../figures/marks.ts';
import {
  type Cell,
  type Column,
  emptyPage,
  type Page,
  type Panel,
  type Prose,
  present,
  type View,
} from '../model.ts';
import { integer, interval, number, percent } from '../numbers.ts';
import type { Subject } from '../subject.ts';
import { BLANK, column, countCell, estimateCell, FEW_ITEMS, label } from '../tables.ts';
import {
  type Bench,
  benchOf,
  type Judge,
  judged,
  type Measure,
  measureCell,
  ranked,
} from './bench.ts';
import { altTestPanel, besidePanel, byRaterPanel } from './beside-raters.ts';
import { breakdownsPanel, missesPanel, optionRecallPanel } from './breakdowns.ts';
import { calibrationPanel, recalibrationPanel, reliabilityPanel } from './calibration.ts';
import { comparisonSentence, comparisonsPanel } from './comparisons.ts';
import { confusionPanel } from './confusion.ts';
import { judgesByGroup } from './groups.ts';
import { measuresPanel } from './measures.ts';
import { thresholdPanels } from './threshold.ts';
import { triagePanel, triageTargetsPanel } from './triage.ts';

/** With a longer one, the table needs the page's whole width. */
const SHORT_NAME = 18;

export function judgesPage(subject: Subject, view?: View): Page {
  const { question } = subject;
  const bench = benchOf(subject, view);
  const { all, focus, overlays } = bench;
  if (question.type === 'text' || all.every(({ items, failed }) => items + failed === 0)) {
    return nothingToScore(subject, all);
  }
  const isBinary = question.type === 'binary';
  const { reference } = question;
  const positives = reference.options.find(({ option }) => option === question.positive);
  const each = (...panels: ((subject: Subject, judge: Judge) => Panel | null)[]) =>
    focus.flatMap((judge) => panels.map((panel) => panel(subject, judge)));
  return {
    finding: findingOf(subject, all),
    basis: [
      subject.link(reference.items, subject.items(reference.items), 'with a reference', {
        kind: 'reference',
      }),
      ' with a human reference (',
      ...referenceSources(subject),
      ')',
      ...(positives
        ? [
            ', ',
            subject.link(
              positives.items,
              `${integer(positives.items)} of them ${subject.positive}`,
              `${subject.positive} by the reference`,
              { kind: 'reference', option: positives.option },
            ),
          ]
        : []),
      '.',
      ...leftOut(subject, [...LABEL_EXCLUSIONS, 'ties']),
      aboutIntervals(question),
    ],
    cautions: present([
      ...basisCautions(question),
      reference.adjudicatedAfterVerdicts > 0 && [
        `${counted(reference.adjudicatedAfterVerdicts, 'reference')} came from an adjudicator who had seen the verdicts, which can flatter a judge.`,
      ],
    ]),
    panels: present([
      overviewPanel(subject, bench),
      ...each(confusionPanel),
      judgesByGroup(subject),
      ...overlays.flatMap((judges) =>
        isBinary
          ? [
              reliabilityPanel(subject, judges),
              ...thresholdPanels(subject, judges, focus, view),
              missesPanel(subject, judges, view),
              triagePanel(subject, judges),
            ]
          : [optionRecallPanel(subject, judges)],
      ),
      ...each(besidePanel),
    ]),
    details: present([
      comparisonsPanel(subject, focus),
      ...each(
        measuresPanel,
        calibrationPanel,
        recalibrationPanel,
        triageTargetsPanel,
        breakdownsPanel,
        altTestPanel,
        byRaterPanel,
      ),
    ]),
    remedies: [],
    chosenJudge: all.length > 1 ? focus[0]?.name : undefined,
  };
}

function nothingToScore(subject: Subject, judges: Judge[]): Page {
  const { title, type, reference } = subject.question;
  if (type === 'text')
    return emptyPage('Judges are not scored on free text', ['Choose another question.']);
  if (judges.length === 0) {
    const advice =
      'Import verdicts: a scored copy of your logs, or a ratings table whose “kind” column says “judge”.';
    return emptyPage(`No judge has answered ${title}`, [advice], 'import');
  }
  const finding =
    reference.items === 0
      ? 'Judges need human labels to be measured against'
      : `No ${subject.noun} has both a reference and a verdict`;
  const advice = `Label some of the ${subject.nouns} that the judges answered. From about 30, with 10 of each answer, the figures stop being provisional.`;
  return emptyPage(
    finding,
    [advice, ...leftOut(subject, [...LABEL_EXCLUSIONS, 'ties'])],
    'label',
    'import',
  );
}

/** Recall or accuracy alone would crown a constant judge, so false alarms or kappa come with it. */
function findingOf(subject: Subject, judges: Judge[]): string {
  const { byRecall, scored } = ranked(judges);
  const [best, worst] = [scored[0], scored.at(-1)];
  if (!best || !worst) return `No judge gave a usable answer on a labelled ${subject.noun}`;
  const beside = ({ specificity, kappa }: Judge, words = '') => {
    if (byRecall)
      return specificity.value === null ? '' : ` at ${words}${percent(1 - specificity.value)}`;
    return kappa.value === null ? '' : ` (kappa ${number(kappa.value)})`;
  };
  const feat = byRecall
    ? `catches ${percent(best.value)} of ${subject.positive} ${subject.nouns}`
    : `matches the reference exactly ${percent(best.value)} of the time`;
  const other = scored.length > 2 ? `the lowest of ${scored.length} judges` : worst.judge.name;
  return present([
    `${best.judge.name} ${feat}${beside(best.judge, 'a false alarm rate of ')}`,
    worst !== best &&
      `; ${other} ${byRecall ? 'catches' : 'does so'} ${percent(worst.value)}${beside(worst.judge)}`,
    (best.judge.provisional || worst.judge.provisional) && ' (provisional)',
  ]).join('');
}

type Shown = [
  column: Column,
  cell: (judge: Judge) => Cell,
  baseline?: 'recall' | 'specificity' | 'accuracy' | 'kappa',
];

function overviewColumns(subject: Subject, judges: Judge[]): Shown[] {
  const { type } = subject.question;
  const measure = (term: Measure, name?: string): [Column, Shown[1]] => [
    column(term, name),
    (judge) => measureCell(subject, judge, term),
  ];
  const other = (
    heading: Column,
    read: (judge: Judge) => Judge['kappa'] | null | undefined,
  ): Shown => [
    heading,
    (judge) => {
      const estimate = read(judge);
      return estimate
        ? estimateCell(estimate, { provisional: judge.provisional, opens: judged(subject, judge) })
        : BLANK;
    },
  ];
  const accuracy: Shown = [...measure('accuracy'), 'accuracy'];
  const kappa: Shown = [...measure('kappa', 'Kappa'), 'kappa'];
  if (type !== 'binary') {
    return present([
      accuracy,
      kappa,
      type === 'ordinal' &&
        other(
          column('weightedKappa', 'Quadratic kappa'),
          (judge) => judge.weightedKappa?.quadratic,
        ),
      (type === 'ordinal' || type === 'step') &&
        other(column('withinOne'), (judge) => judge.withinOne),
      type === 'multiple' && other(column('masi'), (judge) => judge.setDistance?.masi),
    ]);
  }
  const hasProbabilities = judges.some(({ calibration }) => !isMissing(calibration));
  return [
    [...measure('recall'), 'recall'],
    [...measure('specificity'), 'specificity'],
    kappa,
    ...(hasProbabilities
      ? [measure('auroc'), measure('brier', 'Brier')]
      : [measure('precision'), accuracy]),
  ];
}

function failureSentence(subject: Subject, { name, failed, failureBounds }: Judge): Prose | null {
  if (!failureBounds) return null;
  const measures =
    subject.question.type === 'binary'
      ? (['recall', 'specificity'] as const)
      : (['accuracy'] as const);
  const ranges = measures.flatMap((measure) => {
    const bounds = failureBounds[measure];
    return bounds && bounds.worst < bounds.best
      ? `${measure} ${interval(bounds.worst, bounds.best, 'decimal')}`
      : [];
  });
  return [
    `${name} `,
    subject.link(failed, `failed ${counted(failed, 'time')}`, `${name} failed`, {
      kind: 'failed',
      judge: name,
    }),
    ranges.length > 0
      ? `. Counting failures all wrong, then all right, gives ${ranges.join(' and ')}.`
      : '.',
  ];
}

function coverageSentence(subject: Subject, { name, items, failed }: Judge): Prose | null {
  const referenced = subject.question.reference.items;
  const unjudged = referenced - items - failed;
  if (unjudged === 0) return null;
  return [
    `${name} has no verdict on ${integer(unjudged)} of the ${subject.items(referenced)} with a reference, and its figures leave those out.`,
  ];
}

function overviewPanel(subject: Subject, { all, focus }: Bench): Panel {
  const { raterBaseline, comparisons, type } = subject.question;
  const shown = overviewColumns(subject, all);
  const rows = all.map((judge): Cell[] => [
    {
      text: judge.name,
      judge: judge.name,
      series: all.length <= MOST_SERIES ? judge.series : undefined,
    },
    ...shown.map(([, cell]) => cell(judge)),
    countCell(judge.items, judged(subject, judge)),
    {
      ...countCell(
        judge.failed,
        subject.opens(`${judge.name} failed`, { kind: 'failed', judge: judge.name }),
      ),
      warns: judge.failed > 0,
    },
  ]);
  if (!isMissing(raterBaseline)) {
    const opens = subject.opens('one rater against the others', { kind: 'heldOut' });
    const style = { opens, provisional: raterBaseline.items < FEW_ITEMS };
    rows.push([
      {
        text: 'One rater',
        reason:
          'Each rater against the majority of the others, which is a harder target than the judges’.',
      },
      ...shown.map(([, , key]) => (key ? estimateCell(raterBaseline[key], style) : BLANK)),
      countCell(raterBaseline.items, opens),
      BLANK,
    ]);
  }
  const [onlyPair] = comparisons.length === 1 ? comparisons : [];
  const lacksProbabilities =
    type === 'binary' && all.every(({ calibration }) => isMissing(calibration));
  return {
    title: 'Against the human reference',
    span:
      all.length <= MOST_SERIES && all.every(({ name }) => name.length <= SHORT_NAME)
        ? 4
        : undefined,
    table: {
      columns: [
        label('Judge'),
        ...shown.map(([heading]) => heading),
        { name: 'Items' },
        column('failed'),
      ],
      rows,
    },
    notes: present([
      onlyPair && comparisonSentence(subject, onlyPair),
      ...(all.length <= MOST_SERIES ? all : focus).flatMap((judge) => [
        failureSentence(subject, judge),
        coverageSentence(subject, judge),
      ]),
      lacksProbabilities && [
        `No judge gave probabilities, so there is no reliability diagram, threshold or triage. Import verdicts with a “probability” column (of ${subject.positive}) to get them.`,
      ],
    ]),
  };
}
