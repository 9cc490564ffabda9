import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { GoldUse } from '../../core/contract/sampling.ts';
import { counted } from '../../core/util/plural.ts';
import { notify, useApp, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { NumberField, SelectField } from '../ui/fields.tsx';
import { changeStudy } from './change-study.ts';

const USUAL_COUNT = 5;

export const USES: { id: GoldUse; name: string; description: string }[] = [
  {
    id: 'practice',
    name: 'Practice',
    description: 'Raters try these first, then see the answer. They are never drawn for a sample.',
  },
  {
    id: 'hidden',
    name: 'Hidden checks',
    description: 'Mixed in with a rater’s work, to measure their accuracy. The answer never shows.',
  },
];

const SOURCES: { id: 'own' | 'reference'; name: string; description: string }[] = [
  {
    id: 'own',
    name: 'Your own labels',
    description: 'In practice, raters will read your note and evidence as the explanation.',
  },
  {
    id: 'reference',
    name: 'Reference labels',
    description:
      'Those that were adjudicated, or that no rater disputed. No note but your own is used.',
  },
];

export function AddGoldDialog({ onClose }: { onClose: () => void }) {
  const { path: study, raters } = useStudy();
  const rater = useApp((state) => state.rater) ?? undefined;
  const hasOwn = raters.some(({ name, labels }) => name === rater && labels > 0);
  const [use, setUse] = useState<GoldUse>('practice');
  const [from, setFrom] = useState<'own' | 'reference'>(hasOwn ? 'own' : 'reference');
  const [count, setCount] = useState(USUAL_COUNT);
  const [tag, setTag] = useState('');
  const who = { study, rater: rater ?? '' };
  const { data: tagged } = useCall('library.facet', { ...who, field: 'tag' }, { enabled: !!rater });
  const tags = tagged?.values.flatMap(({ value }) => value ?? []) ?? [];
  const adding = useMutation({
    mutationFn() {
      const query = { where: { tag: tag === '' ? [] : [tag] } };
      const request = { study, rater, use, from, count, query, isOwnQuery: true };
      return changeStudy(() => call('gold.add', request));
    },
    onSuccess({ added }) {
      onClose();
      notify(
        `Made ${counted(added, 'gold item')}${added < count ? ', since no more qualify' : ''}. The next plan will use ${added === 1 ? 'it' : 'them'}.`,
      );
    },
  });
  return (
    <Dialog title="Make gold items" onClose={onClose} onSubmit={adding.mutate}>
      <Choices legend="For" choices={USES} chosen={use} onChange={setUse} />
      <Choices legend="Take the answers from" choices={SOURCES} chosen={from} onChange={setFrom} />
      <div className="plan-fields">
        <NumberField
          name="How many"
          hint="Taken evenly from each answer. To pick your own, tag them in the Library first."
          min={1}
          max={1000}
          value={count}
          onChange={(typed) => setCount(typed ?? USUAL_COUNT)}
        />
        {tags.length > 0 && (
          <SelectField
            name="Among"
            options={[
              ['', 'All of them'],
              ...tags.map((name) => [name, `Tagged ${name}`] as const),
            ]}
            value={tag}
            onChange={setTag}
          />
        )}
      </div>
      {adding.error && <Banner tone="danger">{adding.error.message}</Banner>}
      <footer>
        <Button look="primary" type="submit" disabled={adding.isPending}>
          Make gold
        </Button>
      </footer>
    </Dialog>
  );
}
