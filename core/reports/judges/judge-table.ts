import { MOST_SERIES } from '../charts/marks.ts';
import { type Cell, type Column, type Panel, type Prose, present } from '../document/model.ts';
import { integer } from '../document/numbers.ts';
import { isWeighted } from '../document/sampling.ts';
import type { JudgesContext } from '../document/subject.ts';
import { BLANK, countCell, estimateCell, label, termColumn } from '../document/tables.ts';
import { FEW_ITEMS } from '../estimates/provisional.ts';
import { isMissing } from '../estimates/types.ts';
import { comparisonSentence } from './comparison-panel.ts';
import {
  hidesTestFigures,
  judged,
  type Measure,
  measureCell,
  type ShownJudge,
  type ShownJudges,
} from './shown-judges.ts';

/** With a name longer than this, the table needs the page's whole width. */
const SHORT_NAME = 18;
/** A threshold a little off 0.5 explains a few verdicts that go against their probability. */
const CONTRADICTIONS_TOLERATED = 0.1;

type Shown = [
  column: Column,
  cell: (judge: ShownJudge) => Cell,
  baseline?: 'recall' | 'specificity' | 'accuracy' | 'kappa',
];

function overviewColumns(subject: JudgesContext, judges: ShownJudge[]): Shown[] {
  const { type } = subject.question;
  const measure = (term: Measure, name?: string): [Column, Shown[1]] => [
    termColumn(term, name),
    (judge) => measureCell(subject, judge, term),
  ];
  const other = (
    heading: Column,
    read: (judge: ShownJudge) => ShownJudge['kappa'] | null | undefined,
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
          termColumn('weightedKappa', 'Quadratic kappa'),
          (judge) => judge.weightedKappa?.quadratic,
        ),
      (type === 'ordinal' || type === 'step') &&
        other(termColumn('withinOne'), (judge) => judge.withinOne),
      type === 'multiple' && other(termColumn('masi'), (judge) => judge.setDistance?.masi),
    ]);
  }
  const hasProbabilities = judges.some(({ calibration }) => !isMissing(calibration));
  const hasScores = judges.some(({ scores }) => scores);
  return [
    [...measure('recall'), 'recall'],
    [...measure('specificity'), 'specificity'],
    kappa,
    ...(hasProbabilities
      ? [measure('auroc'), measure('brier', 'Brier')]
      : [measure(hasScores ? 'auroc' : 'precision'), accuracy]),
  ];
}

function coverageSentence(
  subject: JudgesContext,
  { name, items, failed }: ShownJudge,
): Prose | null {
  const referenced = subject.question.reference.items;
  const unjudged = referenced - items - failed;
  if (unjudged === 0) return null;
  const share = `${integer(unjudged)} of the ${subject.items(referenced)} with a reference`;
  return [
    hidesTestFigures(subject, name)
      ? `${name} leaves out ${share}: those of test tasks, and any that it has not judged.`
      : `${name} has no verdict on ${share}, and its figures leave those out.`,
  ];
}

function probabilitySentences(subject: JudgesContext, judge: ShownJudge): (Prose | false)[] {
  const { name, items, calibration, contradictions, scores } = judge;
  if (scores) {
    const range = `${integer(scores.least)} to ${integer(scores.most)}`;
    return [
      [
        `${name} gives scores (here ${range}), not probabilities. Save a recalibration to turn them into probabilities.`,
      ],
    ];
  }
  if (isMissing(calibration)) return [];
  return [
    calibration.items < items && [
      `${name} gave a probability on only ${integer(calibration.items)} of its ${integer(items)}, and AUROC, Brier and the curves rest on those.`,
    ],
    contradictions > CONTRADICTIONS_TOLERATED * calibration.items && [
      `${integer(contradictions)} of ${name}’s verdicts are on the other side of 0.5 from their probability of ${subject.positive}. If those numbers are its confidence in its own answer, import them in a column named “confidence”.`,
    ],
  ];
}

export function overviewPanel(subject: JudgesContext, { all, focus }: ShownJudges): Panel {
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
    type === 'binary' && all.every(({ calibration, scores }) => isMissing(calibration) && !scores);
  return {
    title: 'Against the human reference',
    caption: isWeighted(subject.question, 'judges') ? 'Weighted for the sample' : undefined,
    span:
      all.length <= MOST_SERIES && all.every(({ name }) => name.length <= SHORT_NAME)
        ? 4
        : undefined,
    table: {
      columns: [
        label('Judge'),
        ...shown.map(([heading]) => heading),
        { name: 'Items' },
        termColumn('failed'),
      ],
      rows,
    },
    notes: present([
      onlyPair && comparisonSentence(subject, onlyPair),
      ...(all.length <= MOST_SERIES ? all : focus).flatMap((judge) => [
        coverageSentence(subject, judge),
        ...probabilitySentences(subject, judge),
      ]),
      lacksProbabilities && [
        `No judge gave probabilities, so there is no reliability diagram, threshold or triage. Import verdicts that have both a label and a “probability” (of ${subject.positive}) to get them.`,
      ],
    ]),
  };
}
