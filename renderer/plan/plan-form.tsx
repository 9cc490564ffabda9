import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { PlanOutline } from '../../core/contract/plans.ts';
import { type Wish, wishSchema } from '../../core/plan/design.ts';
import { notify, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { changeStudy } from './change-study.ts';
import { NamesField } from './names-field.tsx';
import { PlanPreview } from './plan-preview.tsx';
import { DiscoveryFields, SampleFields } from './selection-fields.tsx';
import { TeamFields } from './team-fields.tsx';

export type PlanKind = 'sample' | 'discovery';

const USUAL_SAMPLE = 200;
const USUAL_DISCOVERY = 50;

const FAULTS: Partial<Record<keyof Wish, string>> = {
  raters:
    'Name the raters, to see how the work would be shared and how precise the figures would be.',
  overlapShare: 'The share overlapped must be from 0 to 100%.',
};

function firstWish(kind: PlanKind, raters: string[], trajectories: number): Wish {
  const usual = { ...wishSchema.omit({ raters: true }).parse({}), raters };
  if (kind === 'discovery') {
    return {
      ...usual,
      discover: 'judges-disagree',
      sample: USUAL_DISCOVERY,
      practice: 0,
      checks: 0,
    };
  }
  return { ...usual, sample: trajectories > USUAL_SAMPLE ? USUAL_SAMPLE : undefined };
}

/** `last` outlives a refusal, so that the strata whose sizes caused it stay there to be put right. */
function usePreview(wish: Wish, enabled: boolean) {
  const { path: study } = useStudy();
  const settled = useSettled(wish);
  const fault = wishSchema.safeParse(settled).error?.issues[0];
  const { data, error, isPlaceholderData } = useCall(
    'plan.preview',
    { study, ...settled },
    { keepPrevious: true, enabled: enabled && !fault },
  );
  const [last, setLast] = useState<{ strata: Wish['strata']; outline: PlanOutline }>();
  if (data && !isPlaceholderData && data !== last?.outline)
    setLast({ strata: settled.strata, outline: data });
  return {
    advice:
      fault &&
      (FAULTS[fault.path[0] as keyof Wish] ??
        'Counts must be whole numbers, and the sample and overlap at least 1.'),
    error: fault ? null : error,
    latest: last?.outline,
    withStrata: last?.strata === wish.strata ? last.outline : undefined,
  };
}

interface PlanFormProps {
  kind: PlanKind;
  raters: string[];
  onClose: () => void;
}

export function PlanForm({ kind, raters, onClose }: PlanFormProps) {
  const { path: study, trajectories } = useStudy();
  const [wish, setWish] = useState(() => firstWish(kind, raters, trajectories));
  const creating = useMutation({
    mutationFn: () => changeStudy(() => call('plan.create', { study, ...wish })),
    onSuccess({ name }) {
      onClose();
      notify(`Made ${name}. Its raters can label here, or in packets from the Packets tab.`);
    },
  });
  const { advice, error, latest, withStrata } = usePreview(
    wish,
    creating.isIdle || creating.isError,
  );
  const problem = error ?? creating.error;
  const canCreate = !advice && !error && !creating.isPending;
  const create = {
    name: kind === 'sample' ? 'Create the plan' : 'Create the queue',
    run: () => creating.mutate(),
  };
  useActions([canCreate && create]);

  function change(changes: Partial<Wish>): void {
    creating.reset();
    setWish((before) => ({ ...before, ...changes }));
  }

  return (
    // Enter in a field makes nothing: a plan is worth looking at first.
    <div className="study-columns plan-form">
      <section className="study-settings" aria-label="Settings">
        <h2>{kind === 'sample' ? 'New plan' : 'New discovery queue'}</h2>
        <div className="plan-fields">
          <NamesField
            autoFocus
            name="Raters"
            hint="With commas between them."
            initial={raters}
            onChange={(names) => change({ raters: names })}
          />
          <label className="field">
            <span>Name</span>
            <input
              dir="auto"
              maxLength={80}
              placeholder={latest?.name}
              onChange={({ target }) => change({ name: target.value.trim() || undefined })}
            />
            <small>
              {kind === 'sample' ? 'Such as Pilot.' : 'Raters may see it: give nothing away.'}
            </small>
          </label>
        </div>
        {kind === 'sample' ? (
          <SampleFields wish={wish} change={change} design={withStrata} />
        ) : (
          <DiscoveryFields wish={wish} change={change} />
        )}
        <TeamFields wish={wish} change={change} />
      </section>
      <section className="card plan-part plan-preview" aria-label="Preview">
        {advice && <p className="muted">{advice}</p>}
        {problem && <Banner tone="danger">{problem.message}</Banner>}
        {latest && (
          <div className="plan-part" hidden={Boolean(advice || error)}>
            <PlanPreview outline={latest} />
          </div>
        )}
        <footer className="row">
          <span className="spacer" />
          <Button onClick={onClose}>Cancel</Button>
          <Button look="primary" disabled={!canCreate} onClick={create.run}>
            {creating.isPending ? 'Creating…' : create.name}
          </Button>
        </footer>
      </section>
    </div>
  );
}
