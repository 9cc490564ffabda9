import { useState } from 'react';
import type { ResolvedOptions } from '../../core/reports/options.ts';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { setOptions, useReports } from './reports-store.ts';

const SELECTIONS: {
  id: ResolvedOptions['importedSelection'];
  name: string;
  description: string;
}[] = [
  { id: 'unknown', name: 'Not known', description: 'No true rate is estimated from them.' },
  {
    id: 'random',
    name: 'At random',
    description: 'A simple random sample of the whole study. Corrected by PPI++.',
  },
  {
    id: 'stratified',
    name: 'At random within groups',
    description:
      'As from each run, or from flagged and cleared items. Weighted to match the study.',
  },
  {
    id: 'validation',
    name: 'As a validation set',
    description:
      'Chosen without the judge, perhaps with extra positives. Corrected by Rogan–Gladen.',
  },
  {
    id: 'hand-picked',
    name: 'By hand',
    description: 'They count only where there are no better labels.',
  },
];

const INCLUSIONS = [
  ['includeNotBlind', 'Labels made after seeing verdicts or other labels'],
  ['includeHandPicked', 'Labels on hand-picked items'],
] as const;

export function CountingDialog({ onClose }: { onClose: () => void }) {
  const [draft, setDraft] = useState(() => {
    const { options } = useReports.getState();
    return { ...options, epsilon: String(options.epsilon), seed: String(options.seed) };
  });
  const change = (changes: Partial<typeof draft>) => setDraft({ ...draft, ...changes });
  const apply = () => {
    setOptions({ ...draft, epsilon: Number(draft.epsilon), seed: Number(draft.seed) });
    onClose();
  };
  return (
    <Dialog title="What the report counts" onClose={onClose} onSubmit={apply}>
      <Choices
        legend="How were the items with imported labels chosen?"
        choices={SELECTIONS}
        chosen={draft.importedSelection}
        onChange={(importedSelection) => change({ importedSelection })}
      />
      <fieldset className="field">
        <legend>Count these even where better labels exist</legend>
        {INCLUSIONS.map(([option, name]) => (
          <label key={option} className="row">
            <input
              type="checkbox"
              checked={draft[option]}
              onChange={(event) => change({ [option]: event.target.checked })}
            />
            {name}
          </label>
        ))}
      </fieldset>
      <fieldset className="field">
        <legend>Where some items had a higher chance of being labelled</legend>
        <label className="row">
          <input
            type="checkbox"
            checked={draft.unweighted}
            onChange={(event) => change({ unweighted: event.target.checked })}
          />
          Show all but the true rate without weights
        </label>
      </fieldset>
      <div className="report-numbers">
        <label className="field">
          <span>Allowance ε</span>
          <input
            type="number"
            required
            min={0}
            max={1}
            step="any"
            value={draft.epsilon}
            onChange={(event) => change({ epsilon: event.target.value })}
          />
          <small>For the alternative annotator test: 0.2 for experts, 0.1 for crowds.</small>
        </label>
        <label className="field">
          <span>Seed</span>
          <input
            type="number"
            required
            min={0}
            max={0xffff_ffff}
            value={draft.seed}
            onChange={(event) => change({ seed: event.target.value })}
          />
          <small>The same seed gives the same intervals.</small>
        </label>
      </div>
      <footer>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" type="submit">
          Apply
        </Button>
      </footer>
    </Dialog>
  );
}
