import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { z } from 'zod';
import type { PlanOutline } from '../../core/contract/sampling.ts';
import { type PlanRequest, planRequestSchema } from '../../core/sampling/design.ts';
import { notify, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { changeStudy } from './change-study.ts';
import { NamesField } from './names-field.tsx';
import { setPlanDraft } from './plan-draft.ts';
import { PlanPreview } from './plan-preview.tsx';
import { DiscoveryFields, SampleFields } from './selection-fields.tsx';
import { TeamFields } from './team-fields.tsx';

function adviceOn({ path: [field, place], code, message }: z.core.$ZodIssue): string {
  if (field === 'overlapShare') return 'The share overlapped must be from 0 to 100%.';
  if (field !== 'raters')
    return 'Counts must be whole numbers, and the sample and overlap at least 1.';
  if (place !== undefined || code === 'too_big') return message;
  return 'Name the raters, to see how the work would be shared and how precise the figures would be.';
}

/**
 * `last` keeps the last good preview after a refusal, so that the strata stay on screen to be
 * corrected.
 */
function usePreview(planRequest: PlanRequest, enabled: boolean) {
  const { path: study } = useStudy();
  const settled = useSettled(planRequest);
  const fault = planRequestSchema.safeParse(settled).error?.issues[0];
  const { data, error, isPlaceholderData } = useCall(
    'plan.preview',
    { study, ...settled },
    { keepPrevious: true, enabled: enabled && !fault },
  );
  const [last, setLast] = useState<{ strata: PlanRequest['strata']; outline: PlanOutline }>();
  if (data && !isPlaceholderData && data !== last?.outline)
    setLast({ strata: settled.strata, outline: data });
  return {
    advice: fault && adviceOn(fault),
    error: fault ? null : error,
    latest: last?.outline,
    withStrata: last?.strata === planRequest.strata ? last.outline : undefined,
  };
}

export function PlanForm({ planRequest }: { planRequest: PlanRequest }) {
  const { path: study } = useStudy();
  const kind = planRequest.discover ? 'discovery' : 'sample';
  const onClose = () => setPlanDraft(null);
  const creating = useMutation({
    mutationFn: () => changeStudy(() => call('plan.create', { study, ...planRequest })),
    onSuccess({ name }) {
      onClose();
      notify(`Made ${name}. Its raters can label here, or in packets from the Packets tab.`);
    },
  });
  const { advice, error, latest, withStrata } = usePreview(
    planRequest,
    creating.isIdle || creating.isError,
  );
  const problem = error ?? creating.error;
  const canCreate = !advice && !error && !creating.isPending;
  const create = {
    name: kind === 'sample' ? 'Create the plan' : 'Create the queue',
    run: () => creating.mutate(),
  };
  useActions([canCreate && create]);

  function change(changes: Partial<PlanRequest>): void {
    creating.reset();
    setPlanDraft({ ...planRequest, ...changes });
  }

  return (
    // Not a form, so that Enter in a field cannot create a plan before its preview has been read.
    <div className="study-columns plan-form">
      <section className="study-settings" aria-label="Settings">
        <h2>{kind === 'sample' ? 'New plan' : 'New discovery queue'}</h2>
        <div className="plan-fields">
          <NamesField
            autoFocus
            name="Raters"
            hint="With commas between them."
            initial={planRequest.raters}
            onChange={(names) => change({ raters: names })}
          />
          <label className="field">
            <span>Name</span>
            <input
              dir="auto"
              maxLength={80}
              placeholder={latest?.name}
              defaultValue={planRequest.name}
              onChange={({ target }) => change({ name: target.value.trim() || undefined })}
            />
            <small>
              {kind === 'sample' ? 'Such as Pilot.' : 'Raters may see it: give nothing away.'}
            </small>
          </label>
        </div>
        {kind === 'sample' ? (
          <SampleFields planRequest={planRequest} change={change} design={withStrata} />
        ) : (
          <DiscoveryFields planRequest={planRequest} change={change} />
        )}
        <TeamFields planRequest={planRequest} change={change} />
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
