import { counted } from '../../util/plural.ts';
import type { QuestionReport, Report } from '../types.ts';
import { methodsParagraph } from './methods.ts';
import { type Page, type Panel, present, type Table } from './model.ts';
import { hasAnswers, leadingQuestion, questionsOf } from './narrow.ts';
import { PAGE_NAMES, presentPage } from './pages.ts';
import { isWeighted, WEIGHTED_NOTICE } from './sampling.ts';
import { aboutSplit } from './split.ts';
import { describeScope, QuestionContext, SYNTHETIC_NOTICE } from './subject.ts';
import type { Term } from './terms.ts';

export interface Chapter {
  title: string;
  pages: (Page & { name: string })[];
  methods: string | null;
}

/** A whole report, for export. */
export interface Document {
  title: string;
  /** Which items the report covers. */
  scope: string;
  /** Says that the study is synthetic. Every export of such a study must show it. */
  notice: string | null;
  /** What the pages say of the test split, for a format that shows only their figures. */
  split: string | null;
  /** What the pages say of weights, for the same formats. */
  weights: string | null;
  chapters: Chapter[];
  /** The statistics that the report's tables use. */
  terms: Term[];
}

export function questionContextOf(
  report: Report,
  chosen: string | null = null,
): QuestionContext<QuestionReport, Report> | undefined {
  const all = questionsOf(report).map(([id, question]) => ({ id, question }));
  const figuresOf = ({ question }: { question: QuestionReport }) => question;
  const found = all.find(({ id }) => id === chosen) ?? leadingQuestion(all, figuresOf, figuresOf);
  return found && new QuestionContext(report, found.id, found.question);
}

export const panelsOf = ({ panels, details }: Page): Panel[] => [...panels, ...details];

/** The panel's numbers, for a format with no pictures. */
export const tableOf = ({ table, figure }: Panel): Table | null => table ?? figure?.table ?? null;

function chapterOf(subject: QuestionContext<QuestionReport, Report>): Chapter {
  const pages = (['agreement', 'judges', 'rate'] as const).map((page) => ({
    name: PAGE_NAMES[page],
    ...presentPage({ ...subject, page }),
  }));
  const filled = pages.filter(({ panels }) => panels.length > 0);
  return {
    title: subject.question.title,
    // The agreement page stays even if empty, to say why. Other empty pages are left out.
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
      pages: [{ name: PAGE_NAMES.scorecard, ...presentPage({ page: 'scorecard', report }) }],
      methods: null,
    });
  }
  const tables = present(chapters.flatMap(({ pages }) => pages.flatMap(panelsOf).map(tableOf)));
  const terms = tables.flatMap(({ columns, rows }) =>
    [...columns, ...rows.flat()].flatMap(({ term }) => term ?? []),
  );
  return {
    title: report.study.name,
    scope: describeScope(report) + aboutReading(report),
    notice: report.study.synthetic ? SYNTHETIC_NOTICE : null,
    split: aboutSplit(report),
    weights: all.some(([, question]) => isWeighted(question, 'judges'))
      ? `${WEIGHTED_NOTICE}.`
      : null,
    chapters,
    terms: [...new Set(terms)],
  };
}
