import { SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { visible } from '../../core/reports/document/model.ts';
import { PAGE_NAMES, presentPage } from '../../core/reports/document/pages.ts';
import { nounOf, SYNTHETIC_NOTICE } from '../../core/reports/document/subject.ts';
import { PAGE_IDS } from '../../core/reports/page-reports.ts';
import { scorecardSources } from '../../core/reports/scorecard/page.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState, LoadFailure } from '../ui/empty-state.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { ActionsContext, actionsOn, REPORT_FORMATS } from './actions.ts';
import { CountingDialog } from './counting-dialog.tsx';
import { FilterButton, FilterChips, GroupPicker } from './filters.tsx';
import { PageView } from './page-view.tsx';
import { reportScroll, setView, showPage, useReports } from './reports-store.ts';
import './reports.css';

const TABS = PAGE_IDS.map((id) => ({ id, name: PAGE_NAMES[id] }));

/** Returns to where the reader was, once the figures have taken their height. */
function Scroller({ children }: { children: ReactNode }) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const { top } = reportScroll;
    const frame = requestAnimationFrame(() => ref.current?.scrollTo({ top }));
    return () => cancelAnimationFrame(frame);
  }, []);
  return (
    <div
      className="report-scroller"
      ref={ref}
      onScroll={({ currentTarget }) => (reportScroll.top = currentTarget.scrollTop)}
    >
      {children}
    </div>
  );
}

export function ReportsScreen() {
  const { path: study, synthetic } = useStudy();
  const pageId = useReports((state) => state.page);
  const question = useReports((state) => state.question);
  const options = useReports((state) => state.options);
  const view = useReports((state) => state.view);
  const [isCounting, setCounting] = useState(false);
  const isAboutRuns = pageId === 'scorecard';
  const query = useCall(
    'report.page',
    { study, options, page: pageId, question: isAboutRuns ? null : question },
    { keepPrevious: true },
  );
  // Both need the same thread, and the page matters more.
  const facets = useCall('report.facets', { study }, { enabled: !query.isPending }).data ?? [];

  const built = query.data;
  const latest = useRef(built);
  useEffect(() => {
    latest.current = built;
  });
  const actions = built && actionsOn(study, () => latest.current ?? built);
  const figures = built?.figures;
  const report = figures?.report;
  const sources =
    figures?.page === 'scorecard' ? scorecardSources(figures.report, view) : undefined;
  const shownQuestion = figures && figures.page !== 'scorecard' ? figures.id : null;
  const isStale = query.isPlaceholderData;

  useActions([
    ...TABS.map(({ id, name }) => ({ name: `Report: ${name}`, run: () => showPage(id) })),
    ...(sources?.all ?? []).map(({ id, name }) => ({
      name: `Score by ${visible(name)}`,
      run: () => setView({ source: id }),
    })),
    ...REPORT_FORMATS.map(
      (format) =>
        actions && {
          name: `Export the report as ${format.name}`,
          run: () => actions.exportAs(format),
        },
    ),
    { name: 'Choose how the report counts labels…', run: () => setCounting(true) },
  ]);

  function content() {
    if (query.error) return <LoadFailure message={query.error.message} retry={query.refetch} />;
    if (!figures || !actions) return <EmptyState title="Computing the report…" />;
    return (
      <ActionsContext value={actions}>
        <Scroller key={figures.page}>
          <PageView
            page={presentPage(figures, view)}
            question={shownQuestion}
            showCounting={() => setCounting(true)}
          />
        </Scroller>
      </ActionsContext>
    );
  }

  return (
    <>
      <main className="reports" aria-busy={isStale}>
        <div className="row report-tools">
          <Tabs label="Report" tabs={TABS} current={pageId} onChange={showPage} />
          <span className="spacer" />
          {isAboutRuns && sources?.chosen && (
            <select
              aria-label="Source"
              value={sources.chosen.id}
              onChange={(event) => setView({ source: event.target.value })}
            >
              {sources.all.map(({ id, name }) => (
                <option key={id} value={id}>
                  Source: {visible(name)}
                </option>
              ))}
            </select>
          )}
          {built && !isAboutRuns && (
            <select
              aria-label="Question"
              value={(isStale && question) || (shownQuestion ?? '')}
              onChange={(event) => useReports.setState({ question: event.target.value })}
            >
              {built.questions.map(({ id, title }) => (
                <option key={id} value={id}>
                  {visible(title)}
                </option>
              ))}
            </select>
          )}
          {!isAboutRuns && <GroupPicker facets={facets} />}
          <FilterButton facets={facets} />
          <Button onClick={() => setCounting(true)}>
            <SlidersHorizontal />
            Counting
          </Button>
          <MenuButton
            look="primary"
            items={
              actions
                ? REPORT_FORMATS.map((format) => ({
                    name: format.name,
                    run: () => actions.exportAs(format),
                  }))
                : []
            }
          >
            Export
          </MenuButton>
        </div>
        <FilterChips facets={facets} />
        {content()}
        {isCounting && <CountingDialog onClose={() => setCounting(false)} />}
      </main>
      <StatusBar end={synthetic && SYNTHETIC_NOTICE}>
        <span role="status">
          {report && !isStale
            ? counted(report.trajectories, nounOf(report))
            : query.isFetching && 'Computing…'}
        </span>
        <span>
          Counts, cells and points open their trajectories. Dotted names explain themselves.
        </span>
      </StatusBar>
    </>
  );
}
