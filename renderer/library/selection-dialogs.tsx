import { useState } from 'react';
import type { ExportKind } from '../../core/export/kinds.ts';
import { EXPORTS, exportKindSchema, givesReference } from '../../core/export/kinds.ts';
import { counted } from '../../core/util/plural.ts';
import { attempt, notify, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { flushDrafts } from '../labels/sessions.ts';
import { Picker } from '../palette/picker.tsx';
import { exportStudy } from '../study/export-study.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { openDialog, useLibrary } from './library-store.ts';
import { NameField } from './name-field.tsx';
import { countPicks, targetOf } from './picks.ts';
import { useColumnIds, useFields, useListing } from './use-rows.ts';

export interface SelectionProps {
  rater: string;
  total: number;
}

const SAMPLE_SIZE = 100;
/** One is offered at random, since two samples with one seed start with the same trajectories. */
const SEEDS = 10_000;

const close = () => openDialog(null);

function useTarget({ rater, total }: SelectionProps) {
  const listing = useListing(rater);
  const picks = useLibrary((state) => state.picks);
  const picked = countPicks(picks, total);
  const isSelection = picked > 0;
  return {
    target: isSelection ? targetOf(listing, picks) : listing,
    count: picked || total,
    isSelection,
  };
}

export function TagDialog(props: SelectionProps) {
  const { target, count } = useTarget(props);
  const columns = useColumnIds(props.rater);
  const [typed, setTyped] = useState('');
  const tag = typed.trim();
  const { study, rater } = target;
  const known = useCall('library.facet', { study, rater, field: 'tag' }).data?.values ?? [];
  const tags = known.flatMap(({ value }) => value ?? []);

  const apply = (remove: boolean) =>
    attempt(async () => {
      const { changed } = await call('library.tag', { ...target, tag, remove });
      close();
      // Near the start, since the end of a wide table is off screen.
      if (!columns.includes('tag'))
        useLibrary.setState({ columns: columns.toSpliced(2, 0, 'tag') });
      const which = counted(changed, 'trajectory');
      notify(remove ? `Took “${tag}” off ${which}.` : `Tagged ${which} “${tag}”.`);
    });
  return (
    <Dialog
      title={`Tag ${counted(count, 'trajectory')}`}
      onClose={close}
      onSubmit={() => apply(false)}
    >
      <NameField label="Tag" value={typed} onChange={setTyped}>
        Other raters see your tags only where they may see your labels.
      </NameField>
      {tags.length > 0 && (
        <div className="known-tags">
          {tags.map((name) => (
            <button key={name} type="button" className="pill" onClick={() => setTyped(name)}>
              {name}
            </button>
          ))}
        </div>
      )}
      <footer>
        {tags.includes(tag) && <Button onClick={() => apply(true)}>Remove tag</Button>}
        <Button look="primary" type="submit" disabled={tag === ''}>
          Add tag
        </Button>
      </footer>
    </Dialog>
  );
}

export function QueueDialog(props: SelectionProps) {
  const { trajectories, looseItems } = useStudy();
  const { target, count, isSelection } = useTarget(props);
  const { where, cell } = target.query;
  const reveals = useFields().some(
    ({ id, reveals }) =>
      reveals.length > 0 && (id in where || (count < props.total && id === target.sort?.field)),
  );
  const isRevealing = reveals || cell !== undefined;
  const isWhole = count === trajectories + looseItems && !isRevealing;
  const [name, setName] = useState('');
  const [way, setWay] = useState<'all' | 'sample'>(isWhole && !isSelection ? 'sample' : 'all');
  const [size, setSize] = useState(String(Math.min(count, SAMPLE_SIZE)));
  const [seed, setSeed] = useState(() => String(Math.floor(Math.random() * SEEDS)));

  const make = () =>
    attempt(async () => {
      const sample = way === 'sample' ? { size: Number(size), seed: Number(seed) } : undefined;
      const { id, added } = await call('library.queue', { ...target, name, sample });
      await flushDrafts();
      await call('label.move', { study: target.study, rater: target.rater, to: { queue: id } });
      close();
      notify(`Queued ${counted(added, 'trajectory')} in “${name.trim()}”. Label now starts there.`);
    });
  const ways = [
    {
      id: 'all' as const,
      name: `All ${count.toLocaleString('en')}`,
      description: 'Recorded as hand-picked, so headline figures prefer other labels.',
    },
    {
      id: 'sample' as const,
      name: 'A random sample of them',
      description: isWhole
        ? 'Drawn from every trajectory, so it supports estimates for the study.'
        : 'A sample of this list is not a sample of the study, so it counts as hand-picked too.',
    },
  ];
  return (
    <Dialog
      title={`Make a queue from ${counted(count, 'trajectory')}`}
      onClose={close}
      onSubmit={make}
    >
      <NameField label="Name" value={name} onChange={setName}>
        Every rater sees it, so let it give no answer away.
      </NameField>
      <Choices legend="Take" choices={ways} chosen={way} onChange={setWay} />
      {way === 'sample' && (
        <div className="sample-fields">
          <label className="field">
            <span>Size</span>
            <input
              type="number"
              required
              min={1}
              max={count}
              value={size}
              onChange={(e) => setSize(e.target.value)}
            />
          </label>
          <label className="field">
            <span>Seed</span>
            <input
              type="number"
              required
              min={0}
              value={seed}
              onChange={(e) => setSeed(e.target.value)}
            />
          </label>
        </div>
      )}
      {isRevealing && (
        <Banner tone="warning">
          This list was chosen by something that a blind rater may not see. Labels made in this
          queue are recorded as not blind, whoever makes them.
        </Banner>
      )}
      <footer>
        <Button look="primary" type="submit" disabled={name.trim() === ''}>
          Make a queue of {(way === 'all' ? count : Number(size)).toLocaleString('en')}
        </Button>
      </footer>
    </Dialog>
  );
}

export function ExportPicker(props: SelectionProps) {
  const { target, count } = useTarget(props);
  const { query, rater, reveal } = target;
  const choiceOf = (what: ExportKind, includeNotBlind: boolean) => ({
    group: `Export ${counted(count, 'trajectory')}`,
    name: `${EXPORTS[what].name}${includeNotBlind ? ', from labels that were not blind too' : ''}`,
    run: () => attempt(() => exportStudy(what, { query, rater, reveal, includeNotBlind })),
  });
  const kinds = exportKindSchema.options;
  const choices = [
    ...kinds.map((what) => choiceOf(what, false)),
    ...kinds.filter(givesReference).map((what) => choiceOf(what, true)),
  ];
  return <Picker title="What to export" choices={choices} onClose={close} />;
}
