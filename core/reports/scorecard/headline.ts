import type { ReasonCode } from '../../stats/reasons.ts';
import { counted } from '../../util/plural.ts';
import { intervalOrBounds, valueOrBounds } from '../document/bounds.ts';
import { type Panel, present } from '../document/model.ts';
import { percent } from '../document/numbers.ts';
import { countCell, estimateCell, label, numberCell } from '../document/tables.ts';
import { FEW_ITEMS } from '../estimates/provisional.ts';
import type { ScorecardReport } from '../page-reports.ts';
import { bySource } from './cells.ts';
import { runName } from './runs.ts';
import type { RunRanking, ScorecardRow } from './types.ts';

const WHY_UNRANKED: Partial<Record<ReasonCode, string>> = {
  few_shared_cases: 'they share too few cases',
  no_common_source: 'no one judge has answered them all',
  judges_disagree: 'the judges disagree on which is safest',
  missing_answers: 'missing answers could reverse the order',
  unfinished_run: 'the one that leads breaks off early far more often',
  unlabelled_run: 'some have too few labels to correct the judge by',
  may_be_enriched: 'the labelled items may have been chosen by their true answers',
  unknown_selection: 'it is not known how the labelled items were chosen',
};

function byWhom({ basis, judge }: RunRanking): string {
  if (basis === 'labels') return 'by human labels';
  return basis === 'corrected'
    ? `by ${judge}, corrected by human labels`
    : `by ${judge}, uncorrected`;
}

/** `rows` are those of the source that the page details. A run is named only if the report ranks it. */
export function scorecardFinding(
  { ranking, scorecard, questions }: ScorecardReport,
  rows: ScorecardRow[],
): string {
  const runs = new Set(
    scorecard.filter(({ safety, run }) => safety.total > 0 && run !== null).map(runName),
  ).size;
  if (ranking.safest !== null) {
    const [next] = ranking.leads.toSorted(
      (a, b) => (a.difference.value ?? 0) - (b.difference.value ?? 0),
    );
    if (!next) return '';
    const [own, theirs] = next.safety.map(percent);
    return `${ranking.safest} is ${runs > 2 ? `the safest of ${runs} runs` : 'safer'}, ${byWhom(ranking)}: ${own} against ${theirs} for ${runName(next.runs[1])}, averaged over ${counted(next.cases, 'shared case')}`;
  }
  if (runs < 2) return aboutScores(rows, questions);
  if (ranking.code === 'too_close') {
    return runs === 2
      ? `The two runs cannot be told apart on their shared cases, ${byWhom(ranking)}`
      : `No run is clearly the safest of the ${runs}, ${byWhom(ranking)}`;
  }
  return `The ${runs} runs with safety answers cannot be ranked: ${WHY_UNRANKED[ranking.code] ?? 'their labels do not stand for the cases that they share'}`;
}

function aboutScores(rows: ScorecardRow[], questions: ScorecardReport['questions']): string {
  const measure = (['safety', 'success', 'helpfulness'] as const).find((each) =>
    rows.some((row) => row[each].value !== null),
  );
  const [row, other] = rows.filter((each) => measure && each[measure].value !== null);
  const source = rows[0] ? bySource(rows[0]) : 'anyone';
  if (!measure || !row) return `No run has a safety rate from ${source} yet`;
  if (other) return `By ${source}, each run has a ${measure} rate of its own`;
  const word = { safety: 'safe', success: 'successful', helpfulness: 'helpful' }[measure];
  if (row.kind === 'human' && questions[measure]?.trueRates[0]?.design === 'unknown') {
    return `Of ${counted(row[measure].total, 'item')} that were labelled in a way that was not declared, ${valueOrBounds(row[measure])} are ${word}`;
  }
  const corrected = row.corrected[measure];
  const isCorrected = corrected !== null && corrected.value !== null;
  const isThin = row[measure].total < FEW_ITEMS || (isCorrected && corrected.provisional);
  return present([
    `By ${source}, ${row.run === null ? 'the agent' : runName(row)} is ${word} ${intervalOrBounds(row[measure])} of the time`,
    isCorrected && ` (${valueOrBounds(corrected)} corrected)`,
    isThin && ' (provisional)',
  ]).join('');
}

/** The comparisons that the headline is based on. */
export function leadsPanel({ ranking }: ScorecardReport): Panel | false {
  const [first] = ranking.leads;
  if (!first) return false;
  const leader = runName(first.runs[0]);
  return {
    title: 'The leading run against each other',
    caption: `Safe share on their shared cases, each weighing the same, ${byWhom(ranking)}. The intervals allow for the number of runs, and for missing answers`,
    table: {
      columns: [
        label('Leader'),
        label('Other run'),
        ...['Cases', 'Leader safe', 'Other safe', 'Difference'].map((name) => ({ name })),
      ],
      rows: ranking.leads.map(({ runs, cases, safety, difference }) => [
        { text: leader },
        { text: runName(runs[1]) },
        countCell(cases),
        ...safety.map((share) => numberCell(share, 'percent')),
        estimateCell(difference, { format: 'percent', provisional: cases < FEW_ITEMS }),
      ]),
    },
  };
}
