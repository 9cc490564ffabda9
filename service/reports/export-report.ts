import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { CheckedParams } from '../../core/contract/index.ts';
import { type Document, panelsOf, presentReport } from '../../core/reports/document/document.ts';
import { present } from '../../core/reports/document/model.ts';
import { presentPage } from '../../core/reports/document/pages.ts';
import { isWeighted, WEIGHTED_NOTICE } from '../../core/reports/document/sampling.ts';
import { aboutSplit } from '../../core/reports/document/split.ts';
import { describeScope } from '../../core/reports/document/subject.ts';
import type { PageReport } from '../../core/reports/page-reports.ts';
import type { Report } from '../../core/reports/types.ts';
import { writeHtml } from '../../core/reports/writers/html.ts';
import { writeLatex } from '../../core/reports/writers/latex.ts';
import { writeMarkdown } from '../../core/reports/writers/markdown.ts';
import { writeSheets } from '../../core/reports/writers/sheets.ts';
import { writeFigureSvg, writeSvg } from '../../core/reports/writers/svg.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { writeWhole } from '../export/write-file.ts';
import { writeDelimited, writeWorkbook } from '../export/write-table.ts';

type Writer = (file: string, report: Report) => Promise<void>;

const asText =
  (write: (document: Document) => string): Writer =>
  (file, report) =>
    writeFile(file, write(presentReport(report)));

/** A PDF is not here: it is the HTML, printed by the window or a browser. */
const WRITERS: Record<string, Writer> = {
  '.html': asText(writeHtml),
  '.md': asText(writeMarkdown),
  '.tex': asText(writeLatex),
  '.svg': asText(writeSvg),
  '.csv': (file, report) => writeDelimited(file, writeSheets(presentReport(report)).flat, ','),
  '.xlsx': (file, report) => writeWorkbook(file, writeSheets(presentReport(report)).workbook),
  '.json': (file, report) => writeFile(file, `${JSON.stringify(report, null, 2)}\n`),
};

export async function exportReport(report: Report, path: string): Promise<void> {
  const write = WRITERS[extname(path).toLowerCase()];
  if (!write) {
    const advice = `End its name in ${Object.keys(WRITERS).join(', ')}, or choose PDF.`;
    throw new ConcordError(
      'invalid-request',
      `Concord cannot write a report to ${path}. ${advice}`,
    );
  }
  await writeWhole(path, (file) => write(file, report));
}

export async function exportFigure(
  figures: PageReport,
  path: string,
  { title, view }: NonNullable<CheckedParams<'report.export'>['figure']>,
): Promise<void> {
  const { page, report } = figures;
  const panel = panelsOf(presentPage(figures, view)).find((each) => each.title === title);
  const questions = page === 'scorecard' ? Object.values(report.questions) : [figures.question];
  const notes = present([
    report.study.synthetic && 'Synthetic data',
    report.filters.length > 0 && describeScope(report),
    page !== 'agreement' && aboutSplit(report),
    questions.some((each) => isWeighted(each, page === 'agreement' ? page : 'judges')) &&
      WEIGHTED_NOTICE,
  ]);
  const svg = panel && writeFigureSvg(panel, notes);
  if (!svg) throw new ConcordError('not-found', `The report has no figure called "${title}".`);
  await writeWhole(path, (file) => writeFile(file, svg));
}
