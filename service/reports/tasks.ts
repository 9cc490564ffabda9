/** The work on reports, which all runs on one thread of the pool so that it shares a cache. */
import { setImmediate as letOtherTasksRun } from 'node:timers/promises';
import type { CheckedParams, Result } from '../../core/contract/index.ts';
import { listFacets } from '../../core/reports/data/facets.ts';
import { methodsParagraph } from '../../core/reports/document/methods.ts';
import { narrowReport } from '../../core/reports/document/narrow.ts';
import { QuestionContext } from '../../core/reports/document/subject.ts';
import type { Facet, Report } from '../../core/reports/types.ts';
import { type StudyTask, withProgress } from '../runtime/task.ts';
import { exportFigure, exportReport } from './export-report.ts';
import { recalibrateJudge } from './recalibrate-judge.ts';
import { builderFor, cached, readPopulation, readReportData } from './report-data.ts';

export function buildPage(
  { options, page, question }: CheckedParams<'report.page'>,
  task: StudyTask,
): Result<'report.page'> {
  const data = readReportData(task);
  const questions = data.dataset.questions.map(({ id, title }) => ({ id, title }));
  const figures = builderFor(data, options, task).page(page, question);
  return { figures, questions, asOf: data.asOf };
}

export function writeMethods(
  { options, question }: CheckedParams<'report.methods'>,
  task: StudyTask,
): string {
  const builder = builderFor(readReportData(task), options, task);
  const asked = builder.choose(question);
  return methodsParagraph(new QuestionContext(builder.scope(), asked.id, builder.question(asked)));
}

/** It goes a page at a time, so that a page which the window asks for need not wait for all of it. */
export async function buildWhole(
  { options, asOf }: CheckedParams<'report.build'>,
  task: StudyTask,
): Promise<Report> {
  const builder = builderFor(readReportData(task, asOf), options, task);
  const pages = builder.questions.flatMap(({ id }) =>
    (['agreement', 'judges'] as const).map((page) => ({ page, id })),
  );
  for (const { page, id } of withProgress(pages, task.progress)) {
    builder.page(page, id);
    await letOtherTasksRun();
  }
  return builder.whole();
}

export async function writeReport(params: CheckedParams<'report.export'>, task: StudyTask) {
  const { options, asOf, question, reading, path, figure } = params;
  if (figure) {
    const builder = builderFor(readReportData(task, asOf), options, task);
    await exportFigure(builder.page(figure.page, question ?? null), path, figure);
  } else {
    const report = narrowReport(await buildWhole(params, task), question);
    await exportReport({ ...report, reading }, path);
  }
  return null;
}

export function facets(_: null, task: StudyTask): Facet[] {
  const { dataset, stamps } = readReportData(task);
  return cached(`${stamps.labels} facets`, () => listFacets(dataset));
}

export function recalibrate(params: CheckedParams<'report.saveRecalibration'>, task: StudyTask) {
  const { dataset } = readPopulation(readReportData(task, params.asOf), params.options, task);
  return recalibrateJudge(dataset, params);
}
