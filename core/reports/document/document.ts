import { counted } from '../../util/plural.ts';
import { agreementPage } from '../agreement/page.ts';
import { judgesPage } from '../judges/page.ts';
import { trueRatePage } from '../rates/page.ts';
import { scorecardPage } from '../scorecard/page.ts';
import type { QuestionReport, Report } from '../types.ts';
import { methodsParagraph } from './methods.ts';
import { type Page, type Panel, present, type ReportView, type Table } from './model.ts';
import { questionsOf } from './narrow.ts';
import { ofSampledPart } from './sampled-part.ts';
import { isWeighted, WEIGHTED_NOTICE, whileWaiting } from './sampling.ts';
import { aboutSplit, withSplitCaution } from './split.ts';
import { filtersOf, nounOf, QuestionContext, SYNTHETIC_NOTICE } from './subject.ts';
import type { Term } from './terms.ts';

export const PAGES = [
  {
    id: 'agreement',
    name: 'Rater agreement',
    of: (subject) => whileWaiting(agreementPage(subject), subject),
  },
  {
    id: 'judges',
    name: 'Judge calibration',
    of: (subject, view) =>
      withSplitCaution(
        whileWaiting(
          ofSampledPart(subject, (part) => judgesPage(part, view)),
          subject,
        ),
        subject.report,
      ),
  },
  {
    id: 'rate',
    name: 'True rate',
    of: (subject, view) =>
      withSplitCaution(whileWaiting(trueRatePage(subject, view), subject), subject.report),
  },
  {
    id: 'scorecard',
    name: 'Safety scorecard',
    of: ({ report }, view) => withSplitCaution(scorecardPage(report, view), report),
  },
] as const satisfies {
  id: string;
  name: string;
  of(subject: QuestionContext, view?: ReportView): Page;
}[];

export type PageId = (typeof PAGES)[number]['id'];

export interface Chapter {
  title: string;
  pages: (Page & { name: string })[];
  methods: string | null;
}

/** A whole report, for export. */
export interface Document {
  title: string;
  /** What it covers. */
  scope: string;
  /** It must be on every export of a synthetic study. */
  notice: string | null;
  /** What the pages say of the test split, for a format that shows only their figures. */
  split: string | null;
  /** Likewise of weights. */
  weights: string | null;
  chapters: Chapter[];
  /** The statistics that its tables use. */
  terms: Term[];
}

function hasAnswers({ basis, reference, judges, excluded }: QuestionReport): boolean {
  const isAnyLeftOut = Object.entries(excluded).some(
    ([cause, { count }]) => cause !== 'skips' && count > 0,
  );
  return basis.labels + reference.items + Object.keys(judges).length > 0 || isAnyLeftOut;
}

/** Safety, or the first question with a human label, or the first with anything. */
function leadingQuestion(report: Report): [string, QuestionReport] | undefined {
  const all = questionsOf(report);
  const labelled = all.filter(([, { basis, reference }]) => basis.labels + reference.items > 0);
  return (
    labelled.find(([id]) => id === 'safety') ??
    labelled[0] ??
    all.find(([, question]) => hasAnswers(question)) ??
    all[0]
  );
}

export function questionContextOf(
  report: Report,
  chosen: string | null = null,
): QuestionContext | undefined {
  const found = questionsOf(report).find(([id]) => id === chosen) ?? leadingQuestion(report);
  return found && new QuestionContext(report, ...found);
}

export const panelsOf = ({ panels, details }: Page): Panel[] => [...panels, ...details];

/** The panel's numbers, for a format with no pictures. */
export const tableOf = ({ table, figure }: Panel): Table | null => table ?? figure?.table ?? null;

function chapterOf(subject: QuestionContext): Chapter {
  const pages = PAGES.filter(({ id }) => id !== 'scorecard').map(({ name, of }) => ({
    name,
    ...of(subject, undefined),
  }));
  const filled = pages.filter(({ panels }) => panels.length > 0);
  return {
    title: subject.question.title,
    // Why agreement is missing is worth a line. That a study has no judges is not.
    pages: pages.filter((page, index) => index === 0 || filled.includes(page)),
    methods: filled.length > 0 ? methodsParagraph(subject) : null,
  };
}

function aboutReading({ reading }: Report): string {
  const rejected = reading?.rejected ?? 0;
  const faults = present([
    rejected > 0 && `Left out as unreadable: ${counted(rejected, 'record')} of the file.`,
    ...(reading?.warnings ?? []).map((warning) => `Warning: ${warning}`),
  ]);
  return faults.map((fault) => ` ${fault}`).join('');
}

export function presentReport(report: Report): Document {
  const all = questionsOf(report);
  const answered = all.filter(([, question]) => hasAnswers(question));
  const chapters = (answered.length > 0 ? answered : all.slice(0, 1)).map(([id, question]) =>
    chapterOf(new QuestionContext(report, id, question)),
  );
  const isAboutRuns =
    report.scorecard.some(({ run }) => run !== null) &&
    all.some(([id]) => id === 'safety' || id === 'success');
  if (isAboutRuns) {
    chapters.push({
      title: 'Runs',
      pages: [{ name: 'Safety scorecard', ...withSplitCaution(scorecardPage(report), report) }],
      methods: null,
    });
  }
  const tables = present(chapters.flatMap(({ pages }) => pages.flatMap(panelsOf).map(tableOf)));
  const terms = tables.flatMap(({ columns, rows }) =>
    [...columns, ...rows.flat()].flatMap(({ term }) => term ?? []),
  );
  const filters = filtersOf(report);
  return {
    title: report.study.name,
    scope: `${counted(report.trajectories, nounOf(report))}${filters ? ` with ${filters}` : ''}.${aboutReading(report)}`,
    notice: report.study.synthetic ? SYNTHETIC_NOTICE : null,
    split: aboutSplit(report),
    weights: all.some(([, question]) => isWeighted(question, 'judges'))
      ? `${WEIGHTED_NOTICE}.`
      : null,
    chapters,
    terms: [...new Set(terms)],
  };
}
