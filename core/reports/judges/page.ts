import { counted } from '../../util/plural.ts';
import {
  aboutIntervals,
  figureCautions,
  LABEL_EXCLUSIONS,
  leftOut,
  referenceSources,
} from '../document/basis.ts';
import { judgesByGroup } from '../document/group-panels.ts';
import { emptyPage, type Page, type Panel, present, type ReportView } from '../document/model.ts';
import { integer } from '../document/numbers.ts';
import { aboutWeights } from '../document/sampling.ts';
import type { JudgesContext } from '../document/subject.ts';
import { altTestPanel, besidePanel, byRaterPanel } from './beside-raters-panels.ts';
import { breakdownsPanel, missesPanel, optionRecallPanel } from './breakdown-panels.ts';
import { calibrationPanel, recalibrationPanel, reliabilityPanel } from './calibration-panels.ts';
import { comparisonsPanel } from './comparison-panel.ts';
import { confusionPanel } from './confusion-panel.ts';
import { judgesFinding } from './headline.ts';
import { overviewPanel } from './judge-table.ts';
import { measuresPanel } from './measures-panel.ts';
import { type ShownJudge, shownJudgesOf } from './shown-judges.ts';
import { thresholdPanels } from './threshold-panels.ts';
import { triagePanel, triageTargetsPanel } from './triage-panels.ts';

export function judgesPage(subject: JudgesContext, view?: ReportView): Page {
  const { question } = subject;
  const bench = shownJudgesOf(subject, view);
  const { all, focus, overlays } = bench;
  if (question.type === 'text' || all.every(({ items, failed }) => items + failed === 0)) {
    return nothingToScore(subject, all);
  }
  const isBinary = question.type === 'binary';
  const { reference } = question;
  const positives = reference.options.find(({ option }) => option === question.positive);
  const each = (...panels: ((subject: JudgesContext, judge: ShownJudge) => Panel | null)[]) =>
    focus.flatMap((judge) => panels.map((panel) => panel(subject, judge)));
  return {
    finding: judgesFinding(subject, all),
    basis: [
      subject.link(reference.items, subject.items(reference.items), 'with a reference', {
        kind: 'reference',
      }),
      ' with a human reference (',
      ...referenceSources(subject),
      ')',
      ...(positives
        ? [
            ', ',
            subject.link(
              positives.items,
              `${integer(positives.items)} of them ${subject.positive}`,
              `${subject.positive} by the reference`,
              { kind: 'reference', option: positives.option },
            ),
          ]
        : []),
      '.',
      ...leftOut(subject, [...LABEL_EXCLUSIONS, 'ties']),
      aboutWeights(subject, 'judges'),
      aboutIntervals(question),
    ],
    cautions: present([
      ...figureCautions(subject),
      reference.adjudicatedAfterVerdicts > 0 && [
        `${counted(reference.adjudicatedAfterVerdicts, 'reference')} came from an adjudicator who had seen the verdicts, which can flatter a judge.`,
      ],
    ]),
    panels: present([
      overviewPanel(subject, bench),
      ...each(confusionPanel),
      judgesByGroup(subject),
      ...overlays.flatMap((judges) =>
        isBinary
          ? [
              reliabilityPanel(subject, judges),
              ...thresholdPanels(subject, judges, focus, view),
              missesPanel(subject, judges, view),
              triagePanel(subject, judges),
            ]
          : [optionRecallPanel(subject, judges)],
      ),
      ...each(besidePanel),
    ]),
    details: present([
      comparisonsPanel(subject, focus),
      ...each(
        measuresPanel,
        calibrationPanel,
        recalibrationPanel,
        triageTargetsPanel,
        breakdownsPanel,
        altTestPanel,
        byRaterPanel,
      ),
    ]),
    remedies: [],
    chosenJudge: all.length > 1 ? focus[0]?.name : undefined,
  };
}

function nothingToScore(subject: JudgesContext, judges: ShownJudge[]): Page {
  const { title, type, reference } = subject.question;
  if (type === 'text')
    return emptyPage('Judges are not scored on free text', ['Choose another question.']);
  if (judges.length === 0) {
    const advice =
      'Import verdicts: a scored copy of your logs, or a ratings table whose “kind” column says “judge”.';
    return emptyPage(`No judge has answered ${title}`, [advice], 'import');
  }
  const finding =
    reference.items === 0
      ? 'Judges need human labels to be measured against'
      : `No ${subject.noun} has both a reference and a verdict`;
  const advice = `Label some of the ${subject.nouns} that the judges answered. From about 30, with 10 of each answer, the figures stop being provisional.`;
  return emptyPage(
    finding,
    [advice, ...leftOut(subject, [...LABEL_EXCLUSIONS, 'ties'])],
    'label',
    'import',
  );
}
