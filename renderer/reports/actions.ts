import { createContext, use } from 'react';
import type { BuiltPage } from '../../core/contract/reports.ts';
import type { RecalibrationChoice } from '../../core/judges/recalibrated/definition.ts';
import { presentReport } from '../../core/reports/document/document.ts';
import { type Opens, visible } from '../../core/reports/document/model.ts';
import { filtersOf } from '../../core/reports/document/subject.ts';
import { selectionSchema } from '../../core/reports/selection.ts';
import { writeHtml } from '../../core/reports/writers/html.ts';
import { showScreen } from '../app/actions.ts';
import { attempt, notify } from '../app/store.ts';
import { call } from '../client.ts';
import { host } from '../host/index.ts';
import { useJudgeEditor } from '../judges/judges-store.ts';
import { openCell } from '../library/library-store.ts';
import { fileNameFor } from '../ui/file-name.ts';

import { useReports } from './reports-store.ts';

export const REPORT_FORMATS = [
  { name: 'HTML page', extension: 'html' },
  { name: 'PDF', extension: 'pdf' },
  { name: 'Markdown', extension: 'md' },
  { name: 'LaTeX tables', extension: 'tex' },
  { name: 'SVG figures', extension: 'svg' },
  { name: 'Excel workbook', extension: 'xlsx' },
  { name: 'CSV', extension: 'csv' },
  { name: 'JSON', extension: 'json' },
];

/**
 * They act on the page that is on screen, which lags behind a filter that has just changed. It may
 * also follow a judge's run while a dialog is open, so `shown` is asked at the last moment.
 */
export function actionsOn(study: string, shown: () => BuiltPage) {
  const sameData = () => ({ study, options: shown().figures.report.options, asOf: shown().asOf });
  const questionId = () => {
    const { figures } = shown();
    return figures.page === 'scorecard' ? 'safety' : figures.id;
  };
  return {
    open: ({ title, selection }: Opens) => {
      const { report } = shown().figures;
      const filters = filtersOf(report);
      const whole = visible(filters ? `${title}, with ${filters}` : title);
      openCell({
        title: whole,
        options: report.options,
        selection: selectionSchema.parse(selection),
      });
    },

    exportAs: (format: (typeof REPORT_FORMATS)[number]) =>
      attempt(async () => {
        const request = {
          suggestedName: fileNameFor(
            `${shown().figures.report.study.name} report`,
            format.extension,
          ),
          formats: [format],
        };
        const saved =
          format.extension === 'pdf'
            ? await host.savePdf(
                request,
                writeHtml(presentReport(await call('report.build', sameData()))),
              )
            : await host.saveFile(request, (path) =>
                call('report.export', { ...sameData(), path }),
              );
        if (saved) notify('Exported the report, with every question.');
      }),

    exportFigure: (title: string) =>
      attempt(async () => {
        const request = {
          suggestedName: fileNameFor(title, 'svg'),
          formats: [{ name: 'SVG', extension: 'svg' }],
        };
        const figure = { page: shown().figures.page, title, view: useReports.getState().view };
        const write = (path: string) =>
          call('report.export', { ...sameData(), question: questionId(), figure, path });
        if (await host.saveFile(request, write)) notify('Saved the figure.');
      }),

    saveRecalibration: (judge: string, method: RecalibrationChoice) =>
      attempt(async () => {
        const saved = await call('report.saveRecalibration', {
          ...sameData(),
          question: questionId(),
          judge,
          method,
        });
        notify(`Saved ${visible(saved.judge)}, version ${saved.version}.`, {
          name: 'Show in Judges',
          run() {
            useJudgeEditor.setState({ judge: saved.judge, version: saved.version, tab: 'results' });
            showScreen('judges');
          },
        });
      }),
  };
}

export const ActionsContext = createContext<ReturnType<typeof actionsOn> | null>(null);

export function useReportActions() {
  const actions = use(ActionsContext);
  if (!actions) throw new Error('no report is on screen');
  return actions;
}
