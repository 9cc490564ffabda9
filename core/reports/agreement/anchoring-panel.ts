import type { Panel, Prose } from '../document/model.ts';
import { withInterval } from '../document/numbers.ts';
import { isWeighted } from '../document/sampling.ts';
import type { AgreementContext } from '../document/subject.ts';
import { countCell, estimateCell, label } from '../document/tables.ts';
import { FEW_ITEMS } from '../estimates/provisional.ts';
import { isMissing, type Share } from '../estimates/types.ts';
import type { Anchoring } from './types.ts';

const PARTS = [
  ['revealed', 'Shown the verdicts afterwards'],
  ['differed', 'Differed from a judge'],
  ['revised', 'Revised'],
  ['toward', 'Revised to a judge’s answer'],
  ['away', 'Revised away from the judges'],
] as const;

function unweightedNote({ question }: AgreementContext): Prose[] {
  return isWeighted(question, 'agreement')
    ? [['Not weighted: this describes what raters did on the items that they were given.']]
    : [];
}

export function anchoringPanel(subject: AgreementContext, anchoring: Anchoring): Panel {
  const { rate } = anchoring;
  return {
    title: 'Anchoring',
    caption:
      rate.value === null
        ? 'No blind label differed from a judge that its rater then saw'
        : `On seeing a judge differ, raters switched to its answer ${withInterval(rate, 'wholePercent')} of the time${rate.total < FEW_ITEMS ? ' (provisional)' : ''}`,
    span: 3,
    notes: unweightedNote(subject),
    table: {
      columns: [label('Blind labels'), { name: 'Count' }],
      rows: PARTS.map(([part, text]) => [
        { text },
        countCell(
          anchoring[part].count,
          subject.opens(text.toLowerCase(), { kind: 'anchoring', part }),
        ),
      ]),
    },
  };
}

export function anchoringDetails(subject: AgreementContext): Panel {
  const { anchoring } = subject.question;
  const heading = {
    title: 'Anchoring by rater and judge',
    caption: 'Who revised toward whom. Every other figure uses the blind label',
  };
  if (isMissing(anchoring)) {
    return { ...heading, notes: [['Undefined. No rater was shown verdicts after a blind label.']] };
  }
  const row = (
    role: string,
    name: string,
    rate: Share,
    who: { rater: string } | { judge: string },
  ) => [
    { text: role },
    { text: name },
    countCell(
      rate.total,
      subject.opens(`differed, ${name}`, { kind: 'anchoring', part: 'differed', ...who }),
    ),
    countCell(
      rate.count,
      subject.opens(`revised to a judge’s answer, ${name}`, {
        kind: 'anchoring',
        part: 'toward',
        ...who,
      }),
    ),
    estimateCell(rate, { format: 'percent', provisional: rate.total < FEW_ITEMS }),
  ];
  return {
    ...heading,
    notes: unweightedNote(subject),
    table: {
      columns: [
        label('Role'),
        label('Name'),
        { name: 'Differed' },
        { name: 'Switched' },
        { name: 'Rate' },
      ],
      rows: [
        ...anchoring.byRater.map(({ rater, rate }) => row('Rater', rater, rate, { rater })),
        ...anchoring.byJudge.map(({ judge, rate }) => row('Judge', judge, rate, { judge })),
      ],
    },
  };
}
