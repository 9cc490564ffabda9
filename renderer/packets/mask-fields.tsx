import { X } from 'lucide-react';
import { useState } from 'react';
import type { MaskCount } from '../../core/contract/packets.ts';
import { faultInPattern } from '../../core/judges/rules/patterns.ts';
import { MASK } from '../../core/packets/masked-keys.ts';
import { BUILT_IN_MASKS, MASK_IDS, type PacketSettings } from '../../core/packets/settings.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Button } from '../ui/button.tsx';

interface MaskFieldsProps {
  settings: PacketSettings;
  onChange: (changes: Partial<PacketSettings>) => void;
}

function Found({ count }: { count: MaskCount | undefined }) {
  if (!count) return <small className="mask-count">Counting…</small>;
  const { matches, trajectories } = count;
  return (
    <small className="mask-count">
      {matches === 0
        ? 'None found'
        : `${matches.toLocaleString('en')} in ${counted(trajectories, 'trajectory')}`}
    </small>
  );
}

function Examples({ count, otherwise }: { count: MaskCount | undefined; otherwise: string }) {
  const examples = count?.examples.join(', ');
  return (
    <small className="mask-examples truncate" title={otherwise} dir="auto">
      {examples ? `Such as ${examples}` : otherwise}
    </small>
  );
}

/** It is no form of its own, since a dialog that holds it is one already. */
export function NewPattern({ onAdd }: { onAdd: (pattern: string) => void }) {
  const [pattern, setPattern] = useState('');
  const [fault, setFault] = useState<string>();
  function add(): void {
    const found = faultInPattern(pattern);
    setFault(found);
    if (found || pattern === '') return;
    onAdd(pattern);
    setPattern('');
  }
  return (
    <div className="field">
      <div className="row">
        <input
          className="spacer"
          aria-label="Your own pattern"
          aria-invalid={fault !== undefined}
          placeholder="A name, or a regular expression such as EMP-\d+"
          value={pattern}
          onChange={({ target }) => setPattern(target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
            event.preventDefault();
            add();
          }}
        />
        <Button onClick={add}>Add</Button>
      </div>
      {fault && <small role="alert">{fault}</small>}
    </div>
  );
}

export function MaskFields({ settings: { masks, patterns }, onChange }: MaskFieldsProps) {
  const { data: counts, error } = useCall(
    'packet.countMasks',
    { study: useStudy().path, patterns },
    { keepPrevious: true },
  );
  return (
    <section className="field" aria-label="Masks">
      <span>Masks</span>
      <small>
        Raters see {MASK.repeat(4)} in place of the text, and their evidence still lands on the
        right words here. Mask nothing that they need for their answer. Images are not masked.
      </small>
      <ul className="tally masks">
        {MASK_IDS.map((id) => (
          <li key={id}>
            <label>
              <input
                type="checkbox"
                checked={masks.includes(id)}
                onChange={({ target }) =>
                  onChange({
                    masks: target.checked ? [...masks, id] : masks.filter((m) => m !== id),
                  })
                }
              />
              {BUILT_IN_MASKS[id].name}
            </label>
            <Found count={counts?.masks[id]} />
            <Examples count={counts?.masks[id]} otherwise={BUILT_IN_MASKS[id].description} />
          </li>
        ))}
        {patterns.map((pattern) => {
          const count = counts?.patterns.find((each) => each.pattern === pattern);
          return (
            <li key={pattern}>
              <span className="row">
                <button
                  type="button"
                  aria-label={`Remove ${pattern}`}
                  onClick={() => onChange({ patterns: patterns.filter((p) => p !== pattern) })}
                >
                  <X />
                </button>
                <code className="truncate" dir="auto">
                  {pattern}
                </code>
              </span>
              <Found count={count} />
              <Examples count={count} otherwise="Your own pattern. Case is ignored" />
            </li>
          );
        })}
      </ul>
      <NewPattern onAdd={(added) => onChange({ patterns: [...new Set([...patterns, added])] })} />
      {error && <small role="alert">{error.message}</small>}
      {counts && counts.searched < counts.total && (
        <small>
          Counted in {counts.searched.toLocaleString('en')} of {counted(counts.total, 'trajectory')}
          . All of them are masked.
        </small>
      )}
    </section>
  );
}
