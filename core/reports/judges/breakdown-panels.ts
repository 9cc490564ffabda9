import { type DotRow, dotPlot } from '../charts/dot-plot.ts';
import type { Panel, ReportView } from '../document/model.ts';
import { integer } from '../document/numbers.ts';
import type { JudgesContext } from '../document/subject.ts';
import { countCell, estimateCell, label, termColumn } from '../document/tables.ts';
import { FEW_IN_CLASS } from '../estimates/provisional.ts';
import { type Cells, keysFor, type ShownJudge, titleFor } from './shown-judges.ts';
import type { Breakdown } from './types.ts';

type Row = Breakdown['rows'][number];

const idOf = ({ by }: Breakdown) => JSON.stringify(by);

function rowOpens(
  subject: JudgesContext,
  judge: string,
  { by }: Breakdown,
  { value, name }: Row,
  cells: Cells,
) {
  const title = `${cells.length === 1 ? 'missed' : `${subject.positive}, judged`} by ${judge}, in ${name}`;
  return subject.opens(title, { kind: 'confusion', judge, cells, row: { by, value } });
}

const RECALL_COLUMNS = [{ name: 'Positives' }, { name: 'Missed' }, termColumn('recall')];

function recallCells(subject: JudgesContext, judge: string, breakdown: Breakdown, row: Row) {
  const { recall } = row;
  return [
    { text: row.name },
    countCell(recall.total, rowOpens(subject, judge, breakdown, row, ['tp', 'fn'])),
    countCell(recall.total - recall.count, rowOpens(subject, judge, breakdown, row, ['fn'])),
    estimateCell(recall, { provisional: recall.total < FEW_IN_CLASS }),
  ];
}

export function missesPanel(
  subject: JudgesContext,
  judges: ShownJudge[],
  view?: ReportView,
): Panel | null {
  const among = [
    ...new Map(
      judges.flatMap(({ breakdowns }) => breakdowns).map((each) => [idOf(each), each]),
    ).values(),
  ];
  const chosen =
    among.find((each) => idOf(each) === view?.breakdown) ??
    among.find(({ rows }) => rows.length > 1) ??
    among[0];
  if (!chosen) return null;
  const entries = judges.flatMap((judge) =>
    (judge.breakdowns.find((each) => idOf(each) === idOf(chosen))?.rows ?? []).map((row) => ({
      judge,
      row,
    })),
  );
  const rows = [...Map.groupBy(entries, ({ row }) => row.value).values()].map(
    (own): DotRow => ({
      name: own[0]?.row.name ?? '',
      dots: own.map(({ judge: { name, series }, row }) => ({
        estimate: row.recall,
        series,
        hollow: row.recall.total < FEW_IN_CLASS,
        about: `${name} catches ${row.recall.count} of ${row.recall.total} in ${row.name}`,
        opens: rowOpens(
          subject,
          name,
          chosen,
          row,
          row.recall.count < row.recall.total ? ['fn'] : ['tp', 'fn'],
        ),
      })),
    }),
  );
  const hasFew = entries.some(({ row }) => row.recall.total < FEW_IN_CLASS);
  return {
    title: judges.length === 1 ? `Where ${judges[0]?.name} misses` : 'Where judges miss',
    caption: `Recall by ${chosen.title.toLowerCase()}${hasFew ? `. Hollow: under ${FEW_IN_CLASS} positives` : ''}`,
    span: 2,
    choice: {
      of: 'breakdown',
      label: 'Recall by',
      chosen: idOf(chosen),
      among: among.map((each) => ({ id: idOf(each), name: each.title })),
    },
    figure: {
      draw: (width) => dotPlot({ rows, axis: { title: 'Recall' }, keys: keysFor(judges) }, width),
      table: {
        columns: [label('Judge'), label(chosen.title), ...RECALL_COLUMNS],
        rows: entries.map(({ judge, row }) => [
          { text: judge.name },
          ...recallCells(subject, judge.name, chosen, row),
        ]),
      },
    },
  };
}

export function breakdownsPanel(
  subject: JudgesContext,
  { name, breakdowns }: ShownJudge,
): Panel | null {
  if (breakdowns.length === 0) return null;
  return {
    title: `Recall in every group: ${name}`,
    caption: 'By the rubric’s other questions, run, length and metadata',
    table: {
      columns: [label('By'), label('Group'), ...RECALL_COLUMNS],
      rows: breakdowns.flatMap((breakdown) =>
        breakdown.rows.map((row) => [
          { text: breakdown.title },
          ...recallCells(subject, name, breakdown, row),
        ]),
      ),
    },
  };
}

export function optionRecallPanel(subject: JudgesContext, overlay: ShownJudge[]): Panel | null {
  const judges = overlay.filter(({ items }) => items > 0);
  const entries = judges.flatMap((judge) =>
    judge.options.map((each) => {
      const { option, recall } = each;
      const opens = (what: string, cells: Cells) =>
        subject.opens(`${subject.word(option)} ${what} ${judge.name}`, {
          kind: 'confusion',
          judge: judge.name,
          option,
          cells,
        });
      return {
        ...each,
        judge,
        provisional: recall.total < FEW_IN_CLASS,
        positives: opens('by the reference, judged by', ['tp', 'fn']),
        flagged: opens('by', ['tp', 'fp']),
      };
    }),
  );
  if (entries.length === 0) return null;
  const rows = [...Map.groupBy(entries, ({ option }) => option)].map(
    ([option, own]): DotRow => ({
      name: subject.optionName(option),
      dots: own.map(({ judge, recall, provisional, positives }) => ({
        estimate: recall,
        series: judge.series,
        hollow: provisional,
        about: `${judge.name} finds ${integer(recall.count)} of ${integer(recall.total)}`,
        opens: positives,
      })),
    }),
  );
  return {
    title: titleFor('Recall by option', judges),
    caption: `Each option against all the others. Hollow: under ${FEW_IN_CLASS} in the reference`,
    span: 3,
    figure: {
      draw: (width) => dotPlot({ rows, axis: { title: 'Recall' }, keys: keysFor(judges) }, width),
      table: {
        columns: [
          label('Judge'),
          label('Option'),
          { name: 'Items' },
          termColumn('recall'),
          termColumn('precision'),
          termColumn('specificity'),
          termColumn('f1'),
        ],
        rows: entries.map(
          ({
            judge,
            option,
            recall,
            precision,
            specificity,
            f1,
            provisional,
            positives,
            flagged,
          }) => [
            { text: judge.name },
            { text: subject.optionName(option) },
            countCell(recall.total, positives),
            estimateCell(recall, { provisional, opens: positives }),
            estimateCell(precision, { provisional, opens: flagged }),
            estimateCell(specificity, { provisional }),
            estimateCell(f1, { provisional }),
          ],
        ),
      },
    },
  };
}
