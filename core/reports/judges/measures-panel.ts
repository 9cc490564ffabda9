import { type Panel, present } from '../document/model.ts';
import { integer, number } from '../document/numbers.ts';
import type { JudgesContext } from '../document/subject.ts';
import { estimateCell, explainedTable, type StatisticRow } from '../document/tables.ts';
import { type Estimate, isMissing } from '../estimates/types.ts';
import { judged, type Measure, measureCell, type ShownJudge } from './shown-judges.ts';

const BINARY: Measure[] = [
  'recall',
  'specificity',
  'precision',
  'npv',
  'accuracy',
  'balancedAccuracy',
  'f1',
  'kappa',
  'mcc',
  'auroc',
];

export function measuresPanel(subject: JudgesContext, judge: ShownJudge): Panel {
  const { name, ranking, weightedKappa, withinOne, setDistance, overall } = judge;
  const isBinary = subject.question.type === 'binary';
  const cell = (estimate: Estimate) =>
    estimateCell(estimate, { provisional: judge.provisional, opens: judged(subject, judge) });
  const measures: Measure[] = isBinary ? BINARY : ['accuracy', 'kappa'];
  return {
    title: `All measures: ${name}`,
    caption: 'Every classification and ranking measure, with its meaning',
    table: explainedTable([
      ...measures.map((measure): StatisticRow => [measure, measureCell(subject, judge, measure)]),
      !isMissing(ranking) && [
        'averagePrecision',
        cell(ranking.averagePrecision),
        `baseline ${number(ranking.prevalence)}`,
      ],
      weightedKappa && ['weightedKappa', cell(weightedKappa.linear), 'linear'],
      weightedKappa && ['weightedKappa', cell(weightedKappa.quadratic), 'quadratic'],
      withinOne && ['withinOne', cell(withinOne)],
      setDistance && ['masi', cell(setDistance.masi)],
      setDistance && ['jaccard', cell(setDistance.jaccard)],
    ]),
    notes: present([
      [
        'With a reference or without, it answered ',
        subject.link(overall.answered, subject.items(overall.answered), `answered by ${name}`, {
          kind: 'verdicts',
          judge: name,
        }),
        ' and failed on ',
        subject.link(overall.failed, integer(overall.failed), `${name} failed`, {
          kind: 'failed',
          judge: name,
          overall: true,
        }),
        '.',
      ],
    ]),
  };
}
