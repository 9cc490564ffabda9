import { counted } from '../../util/plural.ts';
import { type Panel, type Prose, present } from '../document/model.ts';
import { pValue } from '../document/numbers.ts';
import { isWeighted } from '../document/sampling.ts';
import type { JudgesContext, QuestionContext } from '../document/subject.ts';
import { countCell, estimateCell, label, termColumn, undefinedCell } from '../document/tables.ts';
import { FEW_ITEMS } from '../estimates/provisional.ts';
import type { ShownJudge } from './shown-judges.ts';
import type { JudgeComparison } from './types.ts';

function partsOf(subject: JudgesContext, { judges }: JudgeComparison) {
  const [first, second] = judges;
  const opens = (title: string, part: 'all' | 'onlyFirstRight' | 'onlySecondRight') =>
    subject.opens(title, { kind: 'comparison', judges, part });
  return {
    all: opens(`judged by ${first} and ${second}`, 'all'),
    first: opens(`${first} is right and ${second} wrong`, 'onlyFirstRight'),
    second: opens(`${second} is right and ${first} wrong`, 'onlySecondRight'),
  };
}

/** What the test allows for beyond McNemar's exact test, if anything. */
export function allowanceOf({ question }: QuestionContext, comparisons: JudgeComparison[]): string {
  return present([
    isWeighted(question, 'judges') && 'the weights',
    comparisons.some(({ mcnemarPByTask }) => mcnemarPByTask) && 'repeated tasks',
  ]).join(' and ');
}

export function comparisonSentence(
  subject: JudgesContext,
  comparison: JudgeComparison,
): Prose | null {
  const { judges, onlyFirstRight, onlySecondRight, items } = comparison;
  if (items === 0) return null;
  const opens = partsOf(subject, comparison);
  const { value } = comparison.adjustedP;
  const p = value === null ? 'undefined' : pValue(value).replace(/^\d/, '= $&');
  return [
    `Where exactly one judge is right, it is ${judges[0]} `,
    { text: counted(onlyFirstRight, 'time'), opens: onlyFirstRight > 0 ? opens.first : undefined },
    ` and ${judges[1]} `,
    {
      text: counted(onlySecondRight, 'time'),
      opens: onlySecondRight > 0 ? opens.second : undefined,
    },
    ` (McNemar p ${p}${comparison.mcnemarPByTask ? ', by task' : ''}${isWeighted(subject.question, 'judges') ? ', weighted' : ''}).`,
  ];
}

export function comparisonsPanel(subject: JudgesContext, focus: ShownJudge[]): Panel | null {
  const comparisons = subject.question.comparisons.filter(({ judges }) =>
    focus.some(({ name }) => judges.includes(name)),
  );
  if (comparisons.length === 0) return null;
  const allowance = allowanceOf(subject, comparisons);
  const measures = (
    ['accuracy', 'recall', 'specificity', 'kappa', 'auroc', 'brier'] as const
  ).filter((measure) => comparisons.some(({ difference }) => difference[measure].value !== null));
  return {
    title: 'Judges compared',
    caption:
      'On the items that both answered. Differences are first minus second, with paired intervals',
    table: {
      columns: [
        label('Pair'),
        { name: 'Items' },
        { name: 'Only first right' },
        { name: 'Only second right' },
        termColumn('mcnemar'),
        ...measures.map((term) => termColumn(term)),
      ],
      rows: comparisons.map((comparison) => {
        const opens = partsOf(subject, comparison);
        const test = comparison.adjustedP;
        const provisional = comparison.items < FEW_ITEMS;
        return [
          { text: comparison.judges.join(' and ') },
          countCell(comparison.items, opens.all),
          countCell(comparison.onlyFirstRight, opens.first),
          countCell(comparison.onlySecondRight, opens.second),
          test.value === null
            ? undefinedCell(test.reason)
            : { text: pValue(test.value), exact: { value: test.value } },
          ...measures.map((measure) =>
            estimateCell(comparison.difference[measure], { provisional }),
          ),
        ];
      }),
    },
    notes: present([
      [
        'A large p does not show that two judges are equally good.',
        subject.question.comparisons.length > 1
          ? ' Each p is adjusted for the number of pairs (Holm).'
          : '',
      ],
      allowance !== '' && [`The test allows for ${allowance}.`],
    ]),
  };
}
