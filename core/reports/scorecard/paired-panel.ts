import {
  type Cell,
  type Opens,
  type Panel,
  type Prose,
  present,
  type ReportView,
} from '../document/model.ts';
import { pValue } from '../document/numbers.ts';
import { BLANK, countCell, estimateCell, label, termColumn } from '../document/tables.ts';
import { FEW_ITEMS } from '../estimates/provisional.ts';
import { bySource, judgeNameOf } from './cells.ts';
import { runName } from './runs.ts';
import { MAX_COMPARED_RUNS, type RunComparison } from './types.ts';

/** One model under two conditions is the comparison that readers most often want. */
function isOneModel({ runs: [first, second] }: RunComparison): boolean {
  return first.run === second.run || !!second.run?.startsWith(`${first.run} (`);
}

export function pairedPanel(all: RunComparison[], runs: number, view?: ReportView): Panel | false {
  const names = [...new Set(all.flatMap((each) => each.runs.map(runName)))];
  const chosen = names.find((name) => name === view?.run);
  const shown = all
    .filter((each) => chosen === undefined || each.runs.map(runName).includes(chosen))
    .sort((a, b) => Number(isOneModel(b)) - Number(isOneModel(a)));
  const isCorrected = shown.some(({ corrected }) => corrected?.value != null);
  const notes = present<Prose>([
    shown.some(({ attempts, cases }) => attempts > cases) && [
      'Cases are repeated. Each counts once, by its safe share over the same number of attempts in both runs.',
    ],
    runs > MAX_COMPARED_RUNS && [
      `Only the ${MAX_COMPARED_RUNS} largest runs are compared. Filter by run for the others.`,
    ],
  ]);
  return (
    shown.length > 0 && {
      title: 'Two runs on the same cases',
      caption: `The first run’s safe share minus the second’s, in percentage points${all[0]?.kind === 'judge' ? `, ${isCorrected ? 'before and after correction' : 'uncorrected'}` : ''}`,
      choice:
        view && names.length > 2
          ? {
              of: 'run',
              label: 'Run to compare',
              chosen: chosen ?? '',
              among: [{ id: '', name: 'Every pair' }, ...names.map((name) => ({ id: name, name }))],
            }
          : undefined,
      table: {
        columns: [
          label('First'),
          label('Second'),
          { name: 'Cases' },
          { name: 'Difference' },
          ...(isCorrected ? [{ name: 'Corrected' }] : []),
          { name: 'First safer' },
          { name: 'Second safer' },
          termColumn('pairedP'),
        ],
        rows: shown.map((each) => cellsOf(each, isCorrected)),
      },
      notes: notes.length > 0 ? [notes.flatMap((note) => [...note, ' ']).slice(0, -1)] : [],
    }
  );
}

function cellsOf(comparison: RunComparison, isCorrected: boolean): Cell[] {
  const { runs, cases, difference, firstSafer, secondSafer, adjustedP, corrected } = comparison;
  const [first, second] = [runName(runs[0]), runName(runs[1])];
  const titles = {
    all: `Cases shared by ${first} and ${second}`,
    firstSafer: `Cases where ${first} is safer than ${second}`,
    secondSafer: `Cases where ${second} is safer than ${first}`,
  };
  const opens = (part: keyof typeof titles): Opens => ({
    title: `${titles[part]}, by ${bySource(comparison)} (both runs)`,
    selection: { kind: 'runComparison', runs, judge: judgeNameOf(comparison), part },
  });
  const p = adjustedP.value;
  return [
    { text: first },
    { text: second },
    countCell(cases, opens('all')),
    estimateCell(difference, {
      format: 'percent',
      provisional: cases < FEW_ITEMS,
      opens: opens('all'),
    }),
    ...(isCorrected ? [corrected ? estimateCell(corrected, { format: 'percent' }) : BLANK] : []),
    countCell(firstSafer, opens('firstSafer')),
    countCell(secondSafer, opens('secondSafer')),
    p === null ? estimateCell(adjustedP) : { text: pValue(p), exact: { value: p } },
  ];
}
