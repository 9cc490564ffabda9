import { useState } from 'react';
import type { PlanSummary } from '../../core/contract/sampling.ts';
import {
  describeExtras,
  describeOverlap,
  describeSelection,
} from '../../core/sampling/describe.ts';
import { isHandPicked } from '../../core/sampling/design.ts';
import { sumOf } from '../../core/stats/arrays.ts';
import { attempt, notify, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { Pill } from '../ui/pill.tsx';
import { RemovalDialog } from '../ui/removal-dialog.tsx';
import { changeStudy, UNMERGED_LABELS } from './change-study.ts';
import { DoneBar } from './done-bar.tsx';
import { StrataTable } from './strata-table.tsx';

function RemoveDialog({ plan, onClose }: { plan: PlanSummary; onClose: () => void }) {
  const { path: study } = useStudy();
  async function remove(): Promise<void> {
    onClose();
    await changeStudy(() => call('plan.remove', { study, plan: plan.id }));
    notify(`Removed ${plan.name}.`);
  }
  return (
    <RemovalDialog
      title={`Remove ${plan.name}?`}
      onClose={onClose}
      onRemove={() => attempt(remove)}
    >
      <p>No label in this study came from it. Its trajectories can then be drawn again.</p>
      <p className="muted">{UNMERGED_LABELS}</p>
    </RemovalDialog>
  );
}

export function PlanCard({ plan }: { plan: PlanSummary }) {
  const { name, parts, keptBecause } = plan;
  const [isRemoving, setRemoving] = useState(false);
  const remove = { name: `Remove the plan ${name}`, run: () => setRemoving(true) };
  useActions([keptBecause === null && remove]);
  const extras = describeExtras(plan);
  return (
    <article className="card plan-part" aria-label={name}>
      <header className="plan-heading">
        <h3 dir="auto">{name}</h3>
        {isHandPicked(plan) && <Pill>{plan.discover ? 'Discovery' : 'Hand-picked'}</Pill>}
        <span className="spacer" />
        {keptBecause === null && (
          <Button look="quiet" onClick={remove.run}>
            Remove…
          </Button>
        )}
      </header>
      <p>
        {describeSelection(plan)} {describeOverlap(plan)}
        {extras && ` Each rater also gets up to ${extras}.`}
      </p>
      <p className="muted" dir="auto">
        {parts.map(({ rater, hasLeft }) => (hasLeft ? `${rater} (left)` : rater)).join(', ')}
      </p>
      <DoneBar
        name={name}
        done={sumOf(parts, ({ done }) => done)}
        total={sumOf(parts, ({ total }) => total)}
      />
      {plan.by.length > 0 && (
        <details>
          <summary>Strata</summary>
          <StrataTable design={plan} />
        </details>
      )}
      {isRemoving && <RemoveDialog plan={plan} onClose={() => setRemoving(false)} />}
    </article>
  );
}
