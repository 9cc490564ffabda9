import { DEFAULT_OVERLAP } from '../../core/sampling/design.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { NumberField } from '../ui/fields.tsx';
import type { RequestProps } from './selection-fields.tsx';

export function TeamFields({ planRequest, change }: RequestProps) {
  const { path: study } = useStudy();
  const { data: gold } = useCall('gold.count', { study });
  const goldField = (key: 'practice' | 'checks', name: string, held: number, hint: string) =>
    held > 0 && (
      <NumberField
        name={name}
        hint={hint}
        blank={`All ${held}`}
        min={0}
        value={planRequest[key] ?? null}
        onChange={(count) => change({ [key]: count ?? undefined })}
      />
    );
  return (
    <>
      <div className="plan-fields">
        <NumberField
          name="Raters per trajectory"
          hint="Agreement needs two or more."
          blank={String(Math.min(DEFAULT_OVERLAP, planRequest.raters.length || DEFAULT_OVERLAP))}
          min={1}
          value={planRequest.overlap ?? null}
          onChange={(overlap) => change({ overlap: overlap ?? undefined })}
        />
        <NumberField
          name="Share overlapped (%)"
          hint="The rest get one rater."
          blank="100"
          min={0}
          max={100}
          value={planRequest.overlapShare === 1 ? null : Math.round(planRequest.overlapShare * 100)}
          onChange={(percent) => change({ overlapShare: (percent ?? 100) / 100 })}
        />
      </div>
      <div className="plan-fields">
        <NumberField
          name="Hidden repeats"
          hint="Shown twice, to measure a rater’s consistency."
          blank="0"
          min={0}
          value={planRequest.repeats || null}
          onChange={(repeats) => change({ repeats: repeats ?? 0 })}
        />
        {goldField(
          'practice',
          'Practice items',
          gold?.practice ?? 0,
          'These come first, with feedback.',
        )}
        {goldField('checks', 'Hidden checks', gold?.hidden ?? 0, 'Gold, mixed in with the rest.')}
      </div>
    </>
  );
}
