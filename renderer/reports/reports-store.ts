import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { type ReportView, viewSchema } from '../../core/reports/document/model.ts';
import { type ResolvedOptions, reportOptionsSchema } from '../../core/reports/options.ts';
import type { PageId } from '../../core/reports/page-reports.ts';
import { useApp } from '../app/store.ts';

/** It outlives the screen and a reload, so that the reader comes back to the report as it was. */
interface ReportsState {
  /** The path of the study that the rest is about. */
  study: string | null;
  page: PageId;
  /** Null until the user chooses one. */
  question: string | null;
  options: ResolvedOptions;
  view: ReportView;
  /** The keys of the panels that are unfolded, shown in full or shown as tables. */
  toggled: string[];
  scrollTop: number;
}

const FRESH: ReportsState = {
  study: null,
  page: 'agreement',
  question: null,
  options: reportOptionsSchema.parse({}),
  view: viewSchema.parse({}),
  toggled: [],
  scrollTop: 0,
};

export const useReports = create<ReportsState>()(
  persist(() => FRESH, { name: 'reports', storage: createJSONStorage(() => sessionStorage) }),
);

function forgetOtherStudy({ study }: { study: { path: string } | null }): void {
  if (study && study.path !== useReports.getState().study) {
    useReports.setState({ ...FRESH, study: study.path });
  }
}

useApp.subscribe(forgetOtherStudy);
forgetOtherStudy(useApp.getState());

export function showPage(page: PageId): void {
  useReports.setState({ page, scrollTop: 0 });
}

export function setOptions(changes: Partial<ResolvedOptions>): void {
  useReports.setState(({ options }) => ({ options: { ...options, ...changes } }));
}

export function setView(changes: Partial<ReportView>): void {
  useReports.setState(({ view }) => ({ view: { ...view, ...changes } }));
}

export function useToggle(key: string): [isOn: boolean, toggle: () => void] {
  const isOn = useReports(({ toggled }) => toggled.includes(key));
  const toggle = () =>
    useReports.setState(({ toggled }) => ({
      toggled: isOn ? toggled.filter((each) => each !== key) : [...toggled, key],
    }));
  return [isOn, toggle];
}
