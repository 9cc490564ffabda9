import manifest from '../../../package.json' with { type: 'json' };
import { counted, listNames } from '../../util/plural.ts';
import { SCALE_NAMES } from '../agreement/page.ts';
import { isMissing } from '../estimates/types.ts';
import { allowanceOf } from '../judges/comparison-panel.ts';
import { designOf, RATE_METHODS } from '../rates/page.ts';
import type { QuestionReport } from '../types.ts';
import {
  figureCautions,
  LABEL_EXCLUSIONS,
  labelNoun,
  leftOut,
  mayBeImported,
  referenceSources,
} from './basis.ts';
import { plainText, present } from './model.ts';
import { integer, withInterval } from './numbers.ts';
import { aboutDesign, isWeighted } from './sampling.ts';
import { aboutSplit } from './split.ts';
import { filtersOf, type QuestionContext, SYNTHETIC_NOTICE } from './subject.ts';

type Subject = QuestionContext<QuestionReport>;

function aboutLabels(subject: Subject) {
  const { report, question } = subject;
  const { rubric } = report.study;
  const filters = filtersOf(report);
  return [
    `${counted(question.basis.raters, 'rater')} gave ${counted(question.basis.labels, labelNoun(subject))} on “${question.title}”`,
    rubric && ` (the study’s rubric is “${rubric.name}”, version ${rubric.version})`,
    filters && `, among items with ${filters}`,
    '.',
    plainText(leftOut(subject, LABEL_EXCLUSIONS)),
    mayBeImported(subject) &&
      ' Imported labels were taken to be blind unless their file said otherwise.',
    ...figureCautions(subject).map((caution) => ` ${plainText(caution)}`),
  ];
}

function aboutAgreement(subject: Subject) {
  const { items, alpha, alphaScale, percent } = subject.question.agreement;
  return [
    items > 0 &&
      ` On the ${subject.items(items)} with at least two labels, before adjudication, percent agreement was ${withInterval(percent, 'percent')} and Krippendorff’s alpha (${SCALE_NAMES[alphaScale]}) was ${withInterval(alpha)}.`,
  ];
}

function aboutJudges(subject: Subject) {
  const { reference, excluded, comparisons } = subject.question;
  const judges = Object.entries(subject.question.judges);
  if (judges.length === 0 || reference.items === 0) return [];
  const each = judges.map(
    ([name, { items, failed }]) =>
      `${name} (${integer(items)} answered, ${integer(failed)} failed)`,
  );
  const { epsilon } = subject.report.options;
  const allowance = allowanceOf(subject, comparisons);
  const test = allowance ? `, allowing for ${allowance}` : ' (exact, two-sided)';
  return [
    ` The reference was the adjudicated label, or else the raters’ unique majority; ${subject.items(reference.items)} had one (${plainText(referenceSources(subject))})`,
    excluded.ties.count > 0 ? `, and ${counted(excluded.ties.count, 'tie')} gave none.` : '.',
    ` We scored ${listNames(each)} against it, leaving failures out.`,
    judges.some(([, { failed, undecided }]) => failed + undecided > 0) &&
      ' Bounds count every failure and missing reference against the judge, and then for it; intervals were widened for the missing references.',
    comparisons.length > 0 && ` Judges were compared on shared items by McNemar’s test${test}.`,
    comparisons.length > 1 && ' Its p-values were adjusted by Holm’s method.',
    judges.some(([, { calibration }]) => !isMissing(calibration)) &&
      ' Calibration error used ten equal-width bins, and recalibration was cross-fitted by task.',
    judges.some(([, { altTest }]) => !isMissing(altTest)) &&
      ` The alternative annotator test used ε = ${epsilon}.`,
  ];
}

function aboutTestTasks({ report }: Subject) {
  const split = aboutSplit(report);
  return [split && ` ${split}`];
}

function aboutRates(subject: Subject) {
  const [rate] = subject.question.trueRates;
  const method = rate?.judges.find(({ corrected }) => corrected.value !== null)?.method;
  if (!rate || !method || method === 'census') return [];
  return [
    ` Judges’ rates were corrected by ${RATE_METHODS[method][0]}, from ${subject.items(rate.labelled)} ${designOf(subject, rate)}.`,
  ];
}

function aboutIntervals({ report, question }: Subject) {
  return [
    question.basis.reweighting?.weighted === true &&
      ' The weights were fitted by raking, after G-tests of labelled against unlabelled items by run, import, verdict and length.',
    ` Intervals are 95%: Wilson for proportions, and otherwise from a standard error or a percentile bootstrap (${integer(report.resamples)} resamples, seed ${report.options.seed}), stretched where a figure rests on few events.`,
    isWeighted(question, 'agreement') &&
      ' Variances were linearised within strata, Wilson’s intervals used the effective sample size, and resampling kept the weights and, where a figure uses the whole sample, the strata.',
    question.byTask
      ? ' Items that share a task were resampled together, and the other intervals were widened for it.'
      : ' Items were taken to be independent.',
    ` Figures were computed with Concord ${manifest.version}.`,
  ];
}

/** A paragraph for a paper, with this report's own counts, versions and seed. */
export function methodsParagraph(subject: Subject): string {
  const parts = [
    aboutLabels,
    aboutDesign,
    aboutAgreement,
    aboutJudges,
    aboutTestTasks,
    aboutRates,
    aboutIntervals,
  ].flatMap((part): (string | false | null)[] => part(subject));
  return present([subject.report.study.synthetic && `${SYNTHETIC_NOTICE} `, ...parts]).join('');
}
