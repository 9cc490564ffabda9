import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { NoTrajectories } from '../import/no-trajectories.tsx';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { LoadFailure } from '../ui/empty-state.tsx';
import { GoldSection } from './gold-section.tsx';
import { PlanCard } from './plan-card.tsx';
import { initialRequest, setPlanDraft, usePlanDraft } from './plan-draft.ts';
import { PlanForm } from './plan-form.tsx';
import './plan.css';

export function PlanTab() {
  const { path: study, trajectories } = useStudy();
  const { data: plans, error, refetch } = useCall('plan.list', { study });
  const { planRequest } = usePlanDraft();
  const raters = plans?.at(-1)?.parts.flatMap(({ rater, hasLeft }) => (hasLeft ? [] : rater)) ?? [];
  const start = (kind: 'sample' | 'discovery') => () =>
    setPlanDraft(initialRequest(kind, raters, trajectories));
  const newPlan = { name: 'New plan', run: start('sample') };
  const newDiscovery = { name: 'New discovery queue', run: start('discovery') };
  useActions(trajectories > 0 && !planRequest ? [newPlan, newDiscovery] : []);

  if (error) return <LoadFailure message={error.message} retry={refetch} />;
  if (trajectories === 0) return <NoTrajectories />;
  if (!plans) return null;
  if (planRequest) return <PlanForm planRequest={planRequest} />;
  return (
    <div className="plan-overview">
      <section className="study-settings" aria-label="Plans">
        <header className="plan-heading">
          <h2 className="spacer">Plans</h2>
          <Button onClick={newDiscovery.run}>{newDiscovery.name}</Button>
          <Button look="primary" onClick={newPlan.run}>
            {newPlan.name}
          </Button>
        </header>
        {plans.length === 0 && (
          <div className="card plan-part">
            <h3>Labeling alone? You need no plan.</h3>
            <p className="muted">
              The Label screen serves every trajectory in random order, and whatever you finish is a
              fair sample.
            </p>
            <p className="muted">
              A plan is for a team, or for a sample in strata. It draws the trajectories, shares
              them among the raters with the overlap that you choose, and first shows how precise
              the figures will be.
            </p>
          </div>
        )}
        {plans.map((plan) => (
          <PlanCard key={plan.id} plan={plan} />
        ))}
      </section>
      <GoldSection />
    </div>
  );
}
