import { counted, listNames } from '../../util/plural.ts';
import type { QuestionOutline } from '../page-reports.ts';
import type { ReportScope } from '../types.ts';
import { type Page, type Panel, type Prose, present } from './model.ts';
import { integer } from './numbers.ts';
import { type JudgesContext, nounOf, QuestionContext } from './subject.ts';

const MOST_NAMED = 4;

function some(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return listNames(more > 1 ? [...names.slice(0, MOST_NAMED), `${more} more groups`] : names);
}

/** Cautions from comparing the labelled items with the others. */
export function balanceCautions(
  { basis, sampledPart, trueRates }: QuestionOutline,
  report: ReportScope,
): Prose[] {
  const { reweighting, handPicked } = basis;
  const all = counted(report.trajectories, nounOf(report));
  const isDeclared = report.options.importedSelection === 'random';
  const share = sampledPart?.trajectories
    ? `about ${integer(sampledPart.trajectories)}`
    : 'only some';
  return present([
    sampledPart &&
      !handPicked && [
        `The sample stands for ${share} of the ${all}. `,
        sampledPart.leavesOut.length > 0
          ? `No label stands for ${some(sampledPart.leavesOut.map((name) => `those ${name}`))}.`
          : 'The rest had no chance of being labelled, or differ from it in a way that weights cannot make up for.',
      ],
    trueRates[0]?.judges.some(({ method }) => method === 'rogan-gladen') && [
      'A validation set may hold more positives than the other items do. Recall and specificity carry over, and the other figures have bounds for it.',
    ],
    reweighting &&
      present([
        isDeclared
          ? 'The labelled items are not the simple random sample that was declared: they'
          : 'The labelled items',
        ` differ from the others by ${some(reweighting.differsBy)}.`,
        reweighting.weighted && ' The figures are weighted to make up for it.',
        reweighting.mayBeEnriched &&
          ' They may instead have been chosen by their true answers, and the intervals allow for both.',
      ]),
  ]);
}

/** The opening of a headline that speaks of the sampled items alone. */
export function amongSampled({ question, nouns }: QuestionContext): string {
  const count = question.sampledPart?.trajectories;
  if (!count) return `Among the labelled ${nouns}, `;
  const which = question.basis.handPicked ? 'picked by hand' : 'sampled from';
  return `Among the ${integer(count)} ${nouns} that were ${which}, `;
}

/**
 * If the labels stand for only some items, the page is about those items, and each panel says so.
 */
export function ofSampledPart(
  subject: JudgesContext,
  pageOf: (subject: JudgesContext) => Page,
): Page {
  const { report, id, question } = subject;
  if (!question.sampledPart) return pageOf(subject);
  const { judges, comparisons, bestJudge } = question.sampledPart;
  const page = pageOf(
    new QuestionContext(report, id, { ...question, judges, comparisons, bestJudge }),
  );
  if (page.panels.length === 0) return page;
  const marked = (panel: Panel) =>
    panel.isGrouped ? panel : { ...panel, title: `${panel.title} (sampled part)` };
  return {
    ...page,
    finding:
      amongSampled(subject) + page.finding.replace(/^(The|No) /, (word) => word.toLowerCase()),
    panels: page.panels.map(marked),
    details: page.details.map(marked),
  };
}
