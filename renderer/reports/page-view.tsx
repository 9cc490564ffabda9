import { hasConditions, NO_CONDITIONS } from '../../core/query/conditions.ts';
import { type Page, plainText, type Remedy, visible } from '../../core/reports/document/model.ts';
import { command } from '../app/commands.ts';
import { attempt, notify, useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState, LoadFailure } from '../ui/empty-state.tsx';
import { FoldedPanel, PanelView } from './panel-view.tsx';
import { ProseView } from './prose-view.tsx';
import { setOptions, useReports } from './reports-store.ts';

interface PageViewProps {
  page: Page;
  /** Null for a page that is not about one question. */
  question: string | null;
  showCounting: () => void;
}

const METHODS = {
  title: 'Methods paragraph',
  caption: 'For a paper, with this report’s counts, versions and seed',
};

/** It draws on every page, so it is asked for only once it is unfolded. */
function MethodsParagraph({ question }: { question: string }) {
  const { path: study } = useStudy();
  const options = useReports((state) => state.options);
  const { data: text, error, refetch } = useCall('report.methods', { study, options, question });
  if (error) return <LoadFailure message={error.message} retry={refetch} />;
  if (text === undefined) {
    return (
      <p className="report-note" aria-busy>
        Computing…
      </p>
    );
  }
  const copy = async () => {
    await navigator.clipboard.writeText(visible(text));
    notify('Copied the methods paragraph.');
  };
  return (
    <>
      <p className="report-note">{visible(text)}</p>
      <div className="row">
        <Button onClick={() => attempt(copy)}>Copy</Button>
      </div>
    </>
  );
}

export function PageView({ page, question, showCounting }: PageViewProps) {
  const isFiltered = useReports(({ options }) => hasConditions(options.query));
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
    const clear = (
      <Button onClick={() => setOptions({ query: NO_CONDITIONS })}>Clear the filters</Button>
    );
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
      {(page.details.length > 0 || question !== null) && (
        <div>
          <h2 className="eyebrow">More</h2>
          {page.details.map((panel) => (
            <FoldedPanel key={panel.title} panel={panel} chosenJudge={page.chosenJudge} />
          ))}
          {question !== null && (
            <FoldedPanel panel={METHODS}>
              <MethodsParagraph question={question} />
            </FoldedPanel>
          )}
        </div>
      )}
    </article>
  );
}
