import type { CheckedParams } from '../../core/contract/index.ts';
import { buildReport } from '../../core/reports/build-report.ts';
import { listFacets } from '../../core/reports/data/facets.ts';
import type { Dataset } from '../../core/reports/dataset.ts';
import { narrowReport } from '../../core/reports/document/narrow.ts';
import type { ResolvedOptions } from '../../core/reports/options.ts';
import { selectItems } from '../../core/reports/select-items.ts';
import type { Report } from '../../core/reports/types.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { exportFigure, exportReport } from './export-report.ts';
import { recalibrateJudge } from './recalibrate-judge.ts';

const REPORTS_KEPT = 4;

interface Snapshot {
  /** SQLite changes it whenever another connection commits. */
  version: unknown;
  dataset: Dataset;
  /** By their options, oldest first. */
  reports: Map<string, Report>;
}

/** The heavy work, done in the worker on its own connection. */
export function reportTasks(db: Connection) {
  let snapshot: Snapshot | undefined;

  function current(): Snapshot {
    // Read first: a commit during the load then causes a needless reload, never a stale report.
    const version = db.pragma('data_version');
    if (!snapshot || snapshot.version !== version) {
      snapshot = { version, dataset: loadDataset(db), reports: new Map() };
    }
    return snapshot;
  }

  function build({ options }: { options: ResolvedOptions }): Report {
    const { dataset, reports } = current();
    const key = JSON.stringify(options);
    const report = reports.get(key) ?? buildReport(dataset, options);
    reports.set(key, report);
    for (const old of [...reports.keys()].slice(0, -REPORTS_KEPT)) reports.delete(old);
    return report;
  }

  return {
    build,
    select: ({ options, selection }: CheckedParams<'report.select'>) =>
      selectItems(current().dataset, options, selection),
    facets: (_: CheckedParams<'report.facets'>) => listFacets(current().dataset),
    export: async (params: CheckedParams<'report.export'>) => {
      const report = { ...narrowReport(build(params), params.question), reading: params.reading };
      const { path, figure } = params;
      await (figure ? exportFigure(report, path, figure) : exportReport(report, path));
      return null;
    },
    recalibrate: (params: CheckedParams<'report.saveRecalibration'>) =>
      recalibrateJudge(current().dataset, params),
  };
}

export type ReportTasks = ReturnType<typeof reportTasks>;
export type TaskName = keyof ReportTasks;

export interface WorkerRequest {
  task: TaskName;
  params: unknown;
}
