import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { LoadFailure } from '../ui/empty-state.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { CaseView } from './case-view.tsx';
import { CasesCard } from './cases-card.tsx';
import { ErrorsView } from './error-view.tsx';
import { ErrorsCard } from './errors-card.tsx';
import { useReview } from './review-store.ts';
import '../labels/label.css';
import './review.css';

function Overview() {
  const { path } = useStudy();
  const { data, error, refetch } = useCall('review.counts', { study: path });
  return (
    <>
      <main className="review-overview">
        {error ? (
          <LoadFailure message={error.message} retry={refetch} />
        ) : (
          <div>
            <header>
              <h1>Review</h1>
              <p className="muted">
                A trajectory that you open here shows everyone’s labels, even in a blind study. If
                you rate it later, your label is recorded as not blind.
              </p>
            </header>
            {data ? <CasesCard counts={data} /> : <p className="card muted">Counting…</p>}
            <ErrorsCard />
          </div>
        )}
      </main>
      <StatusBar>
        <span className="truncate">
          The reference is what judges are measured against: the decision made here, or else the
          raters’ majority.
        </span>
      </StatusBar>
    </>
  );
}

export function ReviewScreen({ rater }: { rater: string }) {
  const view = useReview((state) => state.view);
  const errors = useReview((state) => state.errors);
  if (view === 'cases') return <CaseView rater={rater} />;
  if (view === 'errors' && errors) return <ErrorsView rater={rater} filter={errors} />;
  return <Overview />;
}
