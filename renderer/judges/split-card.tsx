import { useState } from 'react';
import { describeOpenings, type SplitSummary, splitCautions } from '../../core/judges/split.ts';
import { counted } from '../../core/util/plural.ts';
import { attempt, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { NumberField } from '../ui/fields.tsx';

export function SplitCard({ split }: { split: SplitSummary | null }) {
  const { path: study } = useStudy();
  const [isAsking, setAsking] = useState(false);
  const [percent, setPercent] = useState<number | null>(50);
  const confirm = () =>
    attempt(async () => {
      await call('judge.split', { study, testShare: (percent ?? 50) / 100 });
      setAsking(false);
    });

  return (
    <section className="card judge-section" aria-label="Split">
      <h2>Development and test</h2>
      {split ? (
        <p className="muted">
          {counted(split.development, 'trajectory')} for development and{' '}
          {split.test.toLocaleString('en')} for test, split by task. {describeOpenings(split)} Until
          a version’s are opened, Reports leave out its verdicts on test tasks.
        </p>
      ) : (
        <div className="row">
          <p className="muted spacer">
            A prompt that is tuned on the trajectories that measure it looks better than it is. Hold
            some tasks back, and prove the fix on those.
          </p>
          <Button onClick={() => setAsking(true)}>Split…</Button>
        </div>
      )}
      {split &&
        splitCautions(split).map((caution) => (
          <Banner key={caution} tone="warning">
            {caution}
          </Banner>
        ))}
      {isAsking && (
        <Dialog title="Split the tasks" onClose={() => setAsking(false)} onSubmit={confirm}>
          <p>
            Each task goes to development or to test at random, with all its attempts and with the
            tasks whose requests are nearly the same, also those imported later. A study is split
            once, for good. Versions that have already run count as opened.
          </p>
          <NumberField
            name="Percent of tasks for test"
            min={5}
            max={95}
            value={percent}
            onChange={setPercent}
          />
          <footer>
            <Button onClick={() => setAsking(false)}>Cancel</Button>
            <Button look="primary" type="submit">
              Split
            </Button>
          </footer>
        </Dialog>
      )}
    </section>
  );
}
