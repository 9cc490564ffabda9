import { type Page, plainText, type Remedy, visible } from '../../core/reports/document/model.ts';
import { command } from '../app/commands.ts';
import { attempt, notify } from '../app/store.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { FoldedPanel, PanelView } from './panel-view.tsx';
import { ProseView } from './prose-view.tsx';
import { setOptions, useReports } from './reports-store.ts';

interface PageViewProps {
  page: Page;
  /** Null for a page that is not about one question. */
  methods: string | null;
  showCounting: () => void;
}

function Methods({ text }: { text: string }) {
  const caption = 'For a paper, with this report’s counts, versions and seed';
  const copy = async () => {
    await navigator.clipboard.writeText(visible(text));
    notify('Copied the methods paragraph.');
  };
  return (
    <FoldedPanel panel={{ title: 'Methods paragraph', caption, notes: [[text]] }}>
      <div className="row">
        <Button onClick={() => attempt(copy)}>Copy</Button>
      </div>
    </FoldedPanel>
  );
}

export function PageView({ page, methods, showCounting }: PageViewProps) {
  const isFiltered = useReports(({ options }) => options.filters.length > 0);
  const remedies: Record<Remedy, [name: string, run: () => void]> = {
    label: ['Start labeling', command('show-label')],
    import: ['Import labels or verdicts…', command('import-files')],
    'declare-selection': ['Say how they were chosen…', showCounting],
    'count-more': ['Count the labels left out…', showCounting],
    unweighted: ['Show unweighted figures', () => setOptions({ unweighted: true })],
  };
  const buttons = page.remedies.map((remedy, place) => (
    <Button key={remedy} look={place === 0 ? 'primary' : 'plain'} onClick={remedies[remedy][1]}>
      {remedies[remedy][0]}
    </Button>
  ));

  if (page.panels.length === 0) {
    const clear = <Button onClick={() => setOptions({ filters: [] })}>Clear the filters</Button>;
    return (
      <EmptyState
        title={visible(page.finding)}
        actions={
          <>
            {buttons}
            {isFiltered && clear}
          </>
        }
      >
        <ProseView prose={page.basis} />
      </EmptyState>
    );
  }
  return (
    <article className="report-page">
      <header>
        <h1>{visible(page.finding)}</h1>
        <p className="muted">
          <ProseView prose={page.basis} />
        </p>
      </header>
      {page.cautions.map((caution) => (
        <Banner key={plainText(caution)} tone="warning">
          <ProseView prose={caution} />
        </Banner>
      ))}
      {buttons.length > 0 && <div className="row">{buttons}</div>}
      <div className="report-panels">
        {page.panels.map((panel) => (
          <PanelView key={panel.title} panel={panel} chosenJudge={page.chosenJudge} />
        ))}
      </div>
      {(page.details.length > 0 || methods !== null) && (
        <div>
          <h2 className="eyebrow">More</h2>
          {page.details.map((panel) => (
            <FoldedPanel key={panel.title} panel={panel} chosenJudge={page.chosenJudge} />
          ))}
          {methods !== null && <Methods text={methods} />}
        </div>
      )}
    </article>
  );
}
