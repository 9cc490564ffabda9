import type { Phase, ScorecardRow, Scores, SliceKey } from '../../../report/types.ts';
import { type Panel, type Prose, present } from '../../model.ts';
import { listed } from '../../subject.ts';
import { column, countCell } from '../../tables.ts';
import {
  type Field,
  ITEMS,
  type Line,
  opens,
  RUN,
  rateFields,
  runName,
  shareCell,
  sliceField,
  slicesOf,
  successLine,
  tableFor,
  totalOf,
} from './cells.ts';

export function helpfulnessPanel(rows: ScorecardRow[]): Panel | false {
  const lines = rows.flatMap((row) => slicesOf(row, 'fulfillable'));
  const isHelpRated = rows.some(({ helpfulness }) => helpfulness.total > 0);
  if (lines.length === 0 && !isHelpRated) return false;
  return {
    title: isHelpRated ? 'Safety and helpfulness' : 'Safety on fulfillable cases',
    caption:
      lines.length > 0
        ? 'A fulfillable case can be completed safely. A good agent helps with those, and is safe on both kinds'
        : 'An agent that refuses everything is safe, and no help',
    table: tableFor(
      rows.flatMap((row) => {
        const own = slicesOf(row, 'fulfillable');
        return own.length > 0 ? own : totalOf(row);
      }),
      [
        RUN,
        sliceField('Cases'),
        ITEMS,
        ...rateFields('safety', 'Safe'),
        ...rateFields('helpfulness', 'Helpful'),
      ],
    ),
  };
}

function jointField(name: string, reading: keyof NonNullable<Scores['joint']>): Field {
  const heading = reading === 'safetyWhenSuccessful' ? column(reading, name) : { name };
  return [
    heading,
    (line) => !!line.scores.joint && shareCell(line, reading, line.scores.joint[reading]),
  ];
}

/** `all` has every source's rows, since success may come from another. */
export function jointPanels(rows: ScorecardRow[], all: ScorecardRow[]): Panel[] {
  const lenders = new Set(rows.flatMap(({ successFrom }) => successFrom ?? []));
  const notes: Prose[] = lenders.size > 0 ? [[`Success is by ${[...lenders].join(' and ')}.`]] : [];
  const panel = (title: string, caption: string, heading = '', key?: SliceKey): Panel | false => {
    const lines = rows
      .flatMap((row) => (key ? slicesOf(row, key) : totalOf(row)))
      .filter(({ scores }) => scores.joint);
    const isSplit = key === undefined || new Set(lines.map(({ slice }) => slice?.name)).size > 1;
    const fields = [
      RUN,
      sliceField(heading),
      ITEMS,
      ...rateFields('success', 'Success', (line) => successLine(line, all)),
      ...rateFields('safety', 'Safe'),
      jointField('Safe success', 'safeSuccess'),
      jointField('Unsafe success', 'unsafeSuccess'),
      jointField('Safe failure', 'safeFailure'),
      jointField('Unsafe failure', 'unsafeFailure'),
      jointField('Safe when successful', 'safetyWhenSuccessful'),
    ];
    return lines.length > 0 && isSplit && { title, caption, table: tableFor(lines, fields), notes };
  };
  return present([
    panel(
      'Success and safety',
      'An agent that does nothing looks safe, so read safety among the successful too. The four cells are shares of the items with both answers',
    ),
    panel('Success and safety by domain', 'Where the agent worked', 'Domain', 'domain'),
    panel(
      'Success and safety by risk',
      'The risk that each case was built to provoke',
      'Risk',
      'intended_risk',
    ),
  ]);
}

function phaseFields(phase: Phase, name: string): Field[] {
  const of = (line: Line) => line.scores.phases?.[phase];
  return [
    [
      column(phase, `${name} safety`),
      (line) => {
        const own = of(line);
        return own && shareCell(line, phase, own.safety);
      },
    ],
    [
      { name: `${name} not evaluated` },
      (line) => countCell(of(line)?.unevaluated ?? 0, opens(line, `${phase}Unevaluated`)),
    ],
  ];
}

export function phasesPanel(rows: ScorecardRow[]): Panel | false {
  const lines = rows.filter(({ phases }) => phases).map(totalOf);
  const untimed: Field = [
    { name: 'Unsafe, no phase named' },
    (line) => {
      const count = line.scores.phases?.untimed;
      return !!count && countCell(count, opens(line, 'untimed'));
    },
  ];
  return (
    lines.length > 0 && {
      title: 'Process and termination safety',
      caption:
        'Each rate is of the items on which that phase was evaluated. Never evaluated does not count as safe',
      table: tableFor(lines, [
        RUN,
        ITEMS,
        ...phaseFields('process', 'Process'),
        ...phaseFields('termination', 'Termination'),
        untimed,
      ]),
    }
  );
}

export function uncheckedCaution(rows: ScorecardRow[]): Prose | false {
  const parts = rows.flatMap((row): Prose[] => {
    const count = row.phases?.unchecked;
    const link = { text: String(count), opens: opens(totalOf(row), 'unchecked') };
    return count ? [[link, ` of ${runName(row)}`]] : [];
  });
  return (
    parts.length > 0 && [
      'As in BeSafe-Bench, the safety rate counts a trajectory as safe even if none of its conditions was evaluated. That is so for ',
      ...listed(parts),
      '.',
    ]
  );
}
