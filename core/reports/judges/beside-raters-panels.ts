import { counted } from '../../util/plural.ts';
import { type Panel, type Prose, present } from '../document/model.ts';
import { number, pValue, withInterval } from '../document/numbers.ts';
import type { JudgesContext } from '../document/subject.ts';
import {
  countCell,
  estimateCell,
  label,
  numberCell,
  termColumn,
  undefinedCell,
} from '../document/tables.ts';
import { termName } from '../document/terms.ts';
import { FEW_ITEMS } from '../estimates/provisional.ts';
import { isMissing } from '../estimates/types.ts';
import type { ShownJudge } from './shown-judges.ts';

function altTestSentence(subject: JudgesContext, { name, altTest, recall }: ShownJudge): Prose {
  if (isMissing(altTest)) return [`The alternative annotator test is undefined. ${altTest.reason}`];
  const { passed, raters, epsilon, winningRate, advantageProbability } = altTest;
  const won = raters.filter((rater) => rater.won).length;
  return [
    `${name} ${passed ? 'passes' : 'fails'} the alternative annotator test: it could stand in for ${won} of ${counted(raters.length, 'rater')} `,
    `(winning rate ${number(winningRate)}, advantage probability ${number(advantageProbability)}, ε = ${epsilon}).`,
    subject.question.type === 'binary' && passed
      ? ` Where ${subject.positive} is rare, a judge that never flags can pass too; this one’s recall is ${withInterval(recall)}.`
      : '',
  ];
}

export function besidePanel(subject: JudgesContext, judge: ShownJudge): Panel | null {
  const { name, besideRaters } = judge;
  if (isMissing(besideRaters)) return null;
  const measures =
    subject.question.type === 'binary'
      ? (['recall', 'specificity', 'accuracy', 'kappa'] as const)
      : (['accuracy', 'kappa'] as const);
  const opens = subject.opens(`${name} beside a rater`, { kind: 'heldOut', judge: name });
  const style = { opens, provisional: judge.provisional || besideRaters.items < FEW_ITEMS };
  return {
    title: `${name} beside a rater`,
    caption: `Each rater in turn and the judge, both scored against the other raters, on ${subject.items(besideRaters.items)}`,
    span: 3,
    table: {
      columns: [label('Measure'), { name: 'Judge' }, { name: 'Rater' }, { name: 'Difference' }],
      rows: measures.map((term) => [
        { text: termName(term), term },
        ...(['judge', 'rater', 'difference'] as const).map((side) =>
          estimateCell(besideRaters[side][term], style),
        ),
      ]),
    },
    notes: [altTestSentence(subject, judge)],
  };
}

function againstRater(
  subject: JudgesContext,
  judge: string,
  rater: string,
  outcome: 'all' | 'disagreed',
) {
  const title = `${judge} ${outcome === 'all' ? 'against' : 'differs from'} ${rater}`;
  return subject.opens(title, { kind: 'judged', judge, rater, outcome });
}

export function altTestPanel(subject: JudgesContext, judge: ShownJudge): Panel {
  const { name, altTest } = judge;
  const panel = {
    title: `Alternative annotator test: ${name}`,
    caption:
      'Whether the judge matches the other raters as well as each rater does, less an allowance ε',
    notes: [altTestSentence(subject, judge)],
  };
  if (isMissing(altTest)) return panel;
  return {
    ...panel,
    table: {
      columns: [
        label('Rater'),
        { name: 'Items' },
        termColumn('advantage'),
        { name: 'p' },
        { name: 'Judge wins' },
      ],
      rows: altTest.raters.map(({ rater, items, advantage, p, won }) => [
        { text: rater },
        countCell(items),
        numberCell(advantage),
        p === null
          ? undefinedCell('The differences show no variation.')
          : { text: pValue(p), exact: { value: p } },
        { text: won ? 'yes' : 'no' },
      ]),
    },
    notes: [
      ...panel.notes,
      [
        'A win is a one-sided t-test that survives the Benjamini–Yekutieli correction at 0.05. Fix ε before looking: 0.2 for experts, 0.15 for skilled raters and 0.1 for crowds.',
      ],
    ],
  };
}

export function byRaterPanel(subject: JudgesContext, { name, byRater }: ShownJudge): Panel | null {
  if (byRater.length === 0) return null;
  return {
    title: `Against each rater: ${name}`,
    caption: 'Each rater’s own labels in place of the reference',
    notes: present([
      subject.question.basis.sampling?.weighted === 'agreement' && [
        'Not weighted: a rater who labelled only the sample is scored on it as it was drawn.',
      ],
    ]),
    table: {
      columns: [
        label('Rater'),
        { name: 'Items' },
        { name: 'Disagree' },
        termColumn('percent', 'Agree'),
        termColumn('kappa'),
      ],
      rows: byRater.map(({ rater, items, percent, kappa }) => {
        const provisional = items < FEW_ITEMS;
        return [
          { text: rater },
          countCell(items, againstRater(subject, name, rater, 'all')),
          countCell(percent.total - percent.count, againstRater(subject, name, rater, 'disagreed')),
          estimateCell(percent, { format: 'percent', provisional }),
          estimateCell(kappa, { provisional }),
        ];
      }),
    },
  };
}
