import { z } from 'zod';
import { type ReportView, viewSchema } from '../../core/reports/document/model.ts';
import { type ResolvedOptions, reportOptionsSchema } from '../../core/reports/options.ts';
import { PAGE_IDS, type PageId } from '../../core/reports/page-reports.ts';
import { useApp } from '../app/store.ts';
import { createDraftStore } from '../drafts/draft-store.ts';

/** The report as the reader has set it up. */
export const useReports = createDraftStore(
  'reports',
  z.object({
    page: z.enum(PAGE_IDS).default('agreement'),
    /** Null until the user chooses one. */
    question: z.string().nullable().default(null),
    options: reportOptionsSchema.prefault({}),
    view: viewSchema.prefault({}),
    /** The keys of the panels that are unfolded, shown in full or shown as tables. */
    toggled: z.array(z.string()).default([]),
  }),
);

/** For coming back from a figure's trajectories. It changes too often to be saved. */
export const reportScroll = { top: 0 };

useApp.subscribe((now, before) => {
  if (now.study?.path !== before.study?.path) reportScroll.top = 0;
});

export function showPage(page: PageId): void {
  reportScroll.top = 0;
  useReports.setState({ page });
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
