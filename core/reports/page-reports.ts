/** The part of a `Report` that each page shows. A whole report fits every one of these types. */
import type {
  Grouping,
  QuestionReport,
  QuestionSummary,
  Report,
  ReportScope,
  SampledPart,
} from './types.ts';

export const PAGE_IDS = ['agreement', 'judges', 'rate', 'scorecard'] as const;

export type PageId = (typeof PAGE_IDS)[number];

/** What was counted and what it stands for, which every page must say. */
export interface QuestionBasics
  extends Pick<QuestionSummary, 'basis' | 'excluded' | 'reference' | 'trueRates'> {
  sampledPart: Omit<SampledPart<never>, 'judges'> | null;
}

export type QuestionOutline = QuestionBasics &
  Pick<
    QuestionReport,
    | 'title'
    | 'type'
    | 'scope'
    | 'options'
    | 'positive'
    | 'when'
    | 'byTask'
    | 'fewTasks'
    | 'withVoided'
  >;

export type AgreementFigures = QuestionOutline & Pick<QuestionReport, 'agreement' | 'anchoring'>;
export type JudgeFigures = Omit<QuestionReport, 'agreement' | 'anchoring'>;
export type RateFigures = QuestionOutline & JudgesOfGroup;

export type AgreementOfGroup = QuestionBasics & Pick<QuestionSummary, 'agreement'>;
export type JudgesOfGroup = Omit<QuestionSummary, 'agreement'>;

export interface GroupedScope<OfGroup> extends ReportScope {
  grouping: Grouping<OfGroup> | null;
}

export interface ScorecardReport
  extends ReportScope,
    Pick<Report, 'scorecard' | 'runComparisons' | 'ranking'> {
  questions: Record<string, QuestionOutline>;
}

interface OfQuestion<Page, Figures, OfGroup> {
  page: Page;
  report: GroupedScope<OfGroup>;
  id: string;
  question: Figures;
}

export type PageReport =
  | OfQuestion<'agreement', AgreementFigures, AgreementOfGroup>
  | OfQuestion<'judges', JudgeFigures, JudgesOfGroup>
  | OfQuestion<'rate', RateFigures, QuestionBasics>
  | { page: 'scorecard'; report: ScorecardReport };
