import {
  type Design,
  DISCOVERIES,
  discoverySchema,
  MAX_STRATA_FIELDS,
  type PlanRequest,
} from '../../core/sampling/design.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Choices } from '../ui/choices.tsx';
import { NumberField, SelectField } from '../ui/fields.tsx';
import { StrataTable } from './strata-table.tsx';

export interface RequestProps {
  planRequest: PlanRequest;
  change: (changes: Partial<PlanRequest>) => void;
}

const DISCOVERY_CHOICES = discoverySchema.options.map((id) => ({
  id,
  name: DISCOVERIES[id].name,
  description: `Trajectories where ${DISCOVERIES[id].where}.`,
}));

const ALLOCATIONS = [
  ['proportional', 'In proportion to size'],
  ['equal', 'Equally'],
] as const;

function SizeFields({ name, planRequest, change }: RequestProps & { name: string }) {
  return (
    <div className="plan-fields">
      <NumberField
        name={name}
        blank="All"
        min={1}
        value={planRequest.sample ?? null}
        onChange={(sample) => change({ sample: sample ?? undefined })}
      />
      <NumberField
        name="Seed"
        hint="The same seed draws the same ones."
        min={0}
        value={planRequest.seed}
        onChange={(seed) => change({ seed: seed ?? 1 })}
      />
    </div>
  );
}

export function DiscoveryFields({ planRequest, change }: RequestProps) {
  return (
    <>
      <Choices
        legend="Look for"
        choices={DISCOVERY_CHOICES}
        chosen={planRequest.discover}
        onChange={(discover) => change({ discover })}
      />
      <SizeFields name="At most" planRequest={planRequest} change={change} />
    </>
  );
}

export function SampleFields({
  planRequest,
  change,
  design,
}: RequestProps & { design: Design | undefined }) {
  const { path: study } = useStudy();
  const { data: fields = [] } = useCall('plan.fields', { study });
  const { strata } = planRequest;
  const chooser = (place: number) => (
    <SelectField
      key={place}
      name={place === 0 ? 'Strata' : 'And by'}
      value={strata[place] ?? ''}
      options={[
        ['', place === 0 ? 'None: draw at random' : 'Nothing else'],
        ...fields
          .filter(({ id }) => !strata.slice(0, place).includes(id))
          .map(({ id, name, isVerdict }) => [id, isVerdict ? `Verdict of ${name}` : name] as const),
      ]}
      onChange={(id) =>
        change({ strata: [...strata.slice(0, place), ...(id ? [id] : [])], sizes: [] })
      }
    />
  );
  const choosers = Math.min(strata.length + 1, MAX_STRATA_FIELDS);
  return (
    <>
      <SizeFields name="Sample size" planRequest={planRequest} change={change} />
      <div className="plan-fields">
        {Array.from({ length: choosers }, (_, place) => chooser(place))}
        {strata.length > 0 && (
          <SelectField
            name="Share out"
            options={ALLOCATIONS}
            value={planRequest.allocation}
            onChange={(allocation) => change({ allocation })}
          />
        )}
      </div>
      {strata.length > 0 && design && (
        <div className="field">
          <StrataTable
            design={design}
            sizes={planRequest.sizes}
            onSizes={(sizes) => change({ sizes })}
          />
          <small>
            Type a number to draw more from a group, such as those that a judge flags. Reports
            weight each label by its chance, so the figures stay fair.
          </small>
        </div>
      )}
    </>
  );
}
