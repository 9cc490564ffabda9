import { MOST_SERIES } from '../charts/marks.ts';
import type { Cell, Opens, ReportView } from '../document/model.ts';
import type { JudgesContext } from '../document/subject.ts';
import { estimateCell } from '../document/tables.ts';
import type { JudgeReport } from './types.ts';

export interface ShownJudge extends JudgeReport {
  name: string;
  series: number;
}

export type Cells = ('tp' | 'fp' | 'fn' | 'tn')[];

/** The judges of one question, and which of them the page is about. */
export interface ShownJudges {
  all: ShownJudge[];
  /**
   * The judges that get their own panels: the chosen judge on the screen, and all judges in an
   * export.
   */
  focus: ShownJudge[];
  /** The groups of judges that share a chart. */
  overlays: ShownJudge[][];
}

export function shownJudgesOf(
  { question }: JudgesContext,
  view: ReportView | undefined,
): ShownJudges {
  const entries = Object.entries(question.judges);
  const fitOneChart = entries.length <= MOST_SERIES;
  const all = entries.map(([name, judge], index) => ({
    ...judge,
    name,
    series: fitOneChart ? index : 0,
  }));
  const named = (wanted: string | null | undefined) => all.find(({ name }) => name === wanted);
  const chosen = named(view?.judge) ?? named(question.bestJudge.contenders[0]) ?? all[0];
  const focus = view && chosen ? [chosen] : all;
  return { all, focus, overlays: fitOneChart ? [all] : focus.map((judge) => [judge]) };
}

/** Whether the judge's verdicts on test tasks are left out, since nobody has opened them. */
export function hidesTestFigures({ report }: JudgesContext, judge: string): boolean {
  return report.split?.developmentOnly.includes(judge) ?? false;
}

export type Measure =
  | 'recall'
  | 'specificity'
  | 'precision'
  | 'npv'
  | 'accuracy'
  | 'balancedAccuracy'
  | 'f1'
  | 'kappa'
  | 'mcc'
  | 'auroc'
  | 'brier';

export function judged(subject: JudgesContext, { name }: ShownJudge): Opens {
  return subject.opens(`judged by ${name}`, { kind: 'judged', judge: name });
}

/** A share opens the items that it is a share of. */
export function measureCell(subject: JudgesContext, judge: ShownJudge, measure: Measure): Cell {
  const { name, provisional } = judge;
  const margins: Partial<Record<Measure, [string, Cells]>> = {
    recall: [`${subject.positive} by the reference, judged by ${name}`, ['tp', 'fn']],
    specificity: [`${subject.negative} by the reference, judged by ${name}`, ['tn', 'fp']],
    precision: [`flagged by ${name}`, ['tp', 'fp']],
    npv: [`cleared by ${name}`, ['tn', 'fn']],
  };
  const margin = margins[measure];
  const opens = margin
    ? subject.opens(margin[0], { kind: 'confusion', judge: name, cells: margin[1] })
    : judged(subject, judge);
  return estimateCell(judge[measure], { opens, provisional });
}

/**
 * A chart of several judges names them in its legend, and a chart of one judge names it in the
 * title.
 */
export function titleFor(title: string, judges: ShownJudge[]): string {
  return judges.length === 1 ? `${title}: ${judges[0]?.name}` : title;
}

export function keysFor(judges: ShownJudge[]) {
  return judges.length > 1 ? judges : [];
}
