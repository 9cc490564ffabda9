import { titleOf } from '../data/facets.ts';
import type { FieldValue } from '../options.ts';
import type { GroupedScope, QuestionBasics, QuestionOutline } from '../page-reports.ts';
import { type Cell, type Column, type Opens, type Panel, present } from './model.ts';
import type {
  AgreementContext,
  JudgesContext,
  QuestionContext,
  RateContext,
  Within,
} from './subject.ts';
import {
  countCell,
  estimateCell,
  isThinSample,
  label,
  termColumn,
  undefinedCell,
} from './tables.ts';

type OpensInGroup = (title: string, selection: Within) => Opens;

/** The page's headlines again, for each value of the field that the report is grouped by. */
function byGroup<Summary extends QuestionBasics>(
  subject: QuestionContext<QuestionOutline, GroupedScope<Summary>>,
  columns: Column[],
  rowsOf: (summary: Summary, opens: OpensInGroup) => Cell[][],
): Panel | null {
  const { grouping } = subject.report;
  if (!grouping) return null;
  const field = titleOf(grouping.field);
  const opensIn =
    (group: FieldValue, name: string): OpensInGroup =>
    (title, selection) =>
      subject.opens(`${title}, in ${name}`, { ...selection, group });
  const rows = grouping.groups.flatMap(({ value, name, questions }) => {
    const summary = questions[subject.id];
    if (!summary) return [];
    const { notBlind, handPicked, sampling } = summary.basis;
    const flaws = present([notBlind && 'were not blind', handPicked && 'were hand-picked']);
    const reason =
      present([
        flaws.length > 0 && `It counts labels that ${flaws.join(' or ')}.`,
        !!sampling?.waiting.length &&
          'It leaves out a sample that has no label here in some stratum.',
        !!sampling?.samples.length && !sampling.covers && 'The sample stands for only part of it.',
      ]).join(' ') || undefined;
    return rowsOf(summary, opensIn(value, name)).map((cells) => [{ text: name, reason }, ...cells]);
  });
  return {
    title: `By ${grouping.field.kind === 'metadata' ? field : field.toLowerCase()}`,
    caption: 'Each row is what filtering by that value would give',
    isGrouped: true,
    table: { columns: [label(field), ...columns], rows },
    notes:
      grouping.omitted > 0
        ? [[`The ${grouping.omitted} smallest groups are not shown. Filter to see them.`]]
        : [],
  };
}

export function agreementByGroup(subject: AgreementContext): Panel | null {
  const isBinary = subject.question.type === 'binary';
  const columns = [
    { name: 'Items' },
    { name: 'Split' },
    termColumn('alpha', 'Alpha'),
    termColumn('percent'),
    termColumn('ac1', 'AC1'),
  ];
  if (isBinary) columns.push(termColumn('prevalence'));
  return byGroup(subject, columns, ({ agreement }, opens) => {
    const { provisional, items, unanimous } = agreement;
    return [
      present([
        countCell(items, opens('labelled more than once', { kind: 'agreement' })),
        countCell(
          items - unanimous,
          opens('raters disagree', { kind: 'agreement', outcome: 'disagreed' }),
        ),
        estimateCell(agreement.alpha, { provisional }),
        estimateCell(agreement.percent, { provisional, format: 'percent' }),
        estimateCell(agreement.ac1, { provisional }),
        isBinary && estimateCell(agreement.prevalence, { provisional, format: 'percent' }),
      ]),
    ];
  });
}

export function judgesByGroup(subject: JudgesContext): Panel | null {
  const measures =
    subject.question.type === 'binary'
      ? (['recall', 'specificity', 'kappa'] as const)
      : (['accuracy', 'kappa'] as const);
  const columns = [
    label('Judge'),
    { name: 'Items' },
    ...measures.map((term) => termColumn(term)),
    termColumn('failed'),
  ];
  return byGroup(subject, columns, ({ judges }, opens) =>
    Object.entries(judges).map(([judge, summary]) => [
      { text: judge },
      countCell(summary.items, opens(`judged by ${judge}`, { kind: 'judged', judge })),
      ...measures.map((term) => estimateCell(summary[term], { provisional: summary.provisional })),
      countCell(summary.failed, opens(`${judge} failed`, { kind: 'failed', judge })),
    ]),
  );
}

export function ratesByGroup(subject: RateContext, judge: string | undefined): Panel | null {
  const hasMany = subject.question.trueRates.length > 1;
  const columns = present([
    hasMany && label('Option'),
    { name: 'Labelled' },
    termColumn('humanOnly'),
    ...(judge === undefined
      ? []
      : [termColumn('raw', `${judge}, raw`), termColumn('corrected', `${judge}, corrected`)]),
  ]);
  return byGroup(subject, columns, ({ trueRates }, opens) =>
    trueRates.map((rate) => {
      const own = rate.judges.find((each) => each.judge === judge);
      const unanswered = [undefinedCell('The judge answered none of these.')];
      return present([
        hasMany && { text: subject.optionName(rate.option) },
        countCell(rate.labelled, opens('the labelled sample', { kind: 'sample' })),
        estimateCell(rate.humanOnly, { format: 'percent', provisional: isThinSample(rate) }),
        ...(own
          ? [
              estimateCell(own.raw, {
                format: 'percent',
                opens: opens(`flagged by ${own.judge}`, {
                  kind: 'verdicts',
                  judge: own.judge,
                  flagged: rate.option,
                }),
              }),
              estimateCell(own.corrected, { format: 'percent', provisional: own.provisional }),
            ]
          : judge === undefined
            ? []
            : [...unanswered, ...unanswered]),
      ]);
    }),
  );
}
