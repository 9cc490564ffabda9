import { useState } from 'react';
import { integer } from '../../core/reports/document/numbers.ts';
import { counted } from '../../core/util/plural.ts';
import { showDialog, useApp, useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { AddGoldDialog, USES } from './add-gold-dialog.tsx';
import { GoldDialog } from './gold-dialog.tsx';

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
      // The list needs a rater's name, since which answers it may show depends on who is looking.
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
          {counted(counts.outdated, 'gold item')} {counts.outdated === 1 ? 'needs' : 'need'} a new
          answer. Label {counts.outdated === 1 ? 'it' : 'them'} again and make gold, or decide in
          Review.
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
