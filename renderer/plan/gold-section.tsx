import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { GoldUse } from '../../core/contract/plans.ts';
import { counted } from '../../core/plural.ts';
import { integer } from '../../core/present/numbers.ts';
import { notify, showDialog, useApp, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { NumberField } from '../judges/fields.tsx';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { changeStudy } from './change-study.ts';
import { GoldDialog } from './gold-dialog.tsx';

const USUAL_COUNT = 5;

const USES: { id: GoldUse; name: string; description: string }[] = [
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

function AddGoldDialog({ onClose }: { onClose: () => void }) {
  const { path: study, raters } = useStudy();
  const rater = useApp((state) => state.rater) ?? undefined;
  const hasOwn = raters.some(({ name, labels }) => name === rater && labels > 0);
  const [use, setUse] = useState<GoldUse>('practice');
  const [from, setFrom] = useState<'own' | 'reference'>(hasOwn ? 'own' : 'reference');
  const [count, setCount] = useState(USUAL_COUNT);
  const adding = useMutation({
    mutationFn: () => changeStudy(() => call('gold.add', { study, rater, use, from, count })),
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
      <NumberField
        name="How many"
        hint="Chosen at random, evenly from each answer."
        min={1}
        max={1000}
        value={count}
        onChange={(typed) => setCount(typed ?? USUAL_COUNT)}
      />
      {adding.error && <Banner tone="danger">{adding.error.message}</Banner>}
      <footer>
        <Button look="primary" type="submit" disabled={adding.isPending}>
          Make gold
        </Button>
      </footer>
    </Dialog>
  );
}

export function GoldSection() {
  const { path: study } = useStudy();
  const rater = useApp((state) => state.rater);
  const { data: counts } = useCall('gold.count', { study });
  const [dialog, setDialog] = useState<'add' | 'list' | null>(null);
  const total = counts ? counts.practice + counts.hidden + counts.outdated : 0;
  const add = { name: 'Make gold items…', run: () => setDialog('add') };
  const list = {
    name: 'See gold items…',
    run() {
      // Which answers may show depends on who is looking.
      if (rater === null) showDialog({ name: 'rater' });
      setDialog('list');
    },
  };
  useActions([add, total > 0 && list]);
  return (
    <section className="card plan-part" aria-label="Gold">
      <h2>Gold</h2>
      <p className="muted">
        Trajectories with known answers, to train raters and to check them. Make them before the
        plan that should use them.
      </p>
      <dl className="tally">
        {USES.map(({ id, name }) => (
          <div className="row" key={id}>
            <dt className="spacer">{name}</dt>
            <dd>{counts && integer(counts[id])}</dd>
          </div>
        ))}
      </dl>
      {counts && counts.outdated > 0 && (
        <Banner tone="warning">
          The first question has changed its meaning, so {counted(counts.outdated, 'gold item')} no
          longer {counts.outdated === 1 ? 'has' : 'have'} a known answer. Label some again, and make
          gold from those.
        </Banner>
      )}
      <div className="plan-heading">
        <Button onClick={add.run}>{add.name}</Button>
        {total > 0 && <Button onClick={list.run}>{list.name}</Button>}
      </div>
      {dialog === 'add' && <AddGoldDialog onClose={() => setDialog(null)} />}
      {dialog === 'list' && rater !== null && (
        <GoldDialog rater={rater} onClose={() => setDialog(null)} />
      )}
    </section>
  );
}
