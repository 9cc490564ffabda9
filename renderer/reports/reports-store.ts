import { create } from 'zustand';
import { type ReportView, viewSchema } from '../../core/reports/document/model.ts';
import { type ResolvedOptions, reportOptionsSchema } from '../../core/reports/options.ts';
import type { PageId } from '../../core/reports/page-reports.ts';
import { useApp } from '../app/store.ts';

/** It outlives the screen, so that coming back from a figure's trajectories finds it as it was. */
interface ReportsState {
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
  page: 'agreement',
  question: null,
  options: reportOptionsSchema.parse({}),
  view: viewSchema.parse({}),
  toggled: [],
  scrollTop: 0,
};

export const useReports = create<ReportsState>(() => FRESH);

useApp.subscribe((now, before) => {
  if (now.study?.path !== before.study?.path) useReports.setState(FRESH);
});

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
