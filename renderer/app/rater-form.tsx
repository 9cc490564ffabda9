import { useState } from 'react';
import { counted } from '../../core/util/plural.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { switchRater } from './actions.ts';
import { raterNamed } from './rater-name.ts';
import { attempt, showDialog, useApp } from './store.ts';

const EXPLANATION = 'Your labels are kept under this name, apart from every other rater’s.';
const RATERS_OFFERED = 8;

function useRaterName() {
  const [typed, setTyped] = useState('');
  const raters = useApp((state) => state.study?.raters);
  const { name, known } = raterNamed(typed, raters ?? []);
  const field = (
    <label className="field">
      <span>Rater name</span>
      <input
        // biome-ignore lint/a11y/noAutofocus: it is the only thing to do on this screen
        autoFocus
        data-autofocus
        maxLength={80}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <small>{known ? `Carries on from ${counted(known.labels, 'label')}.` : EXPLANATION}</small>
    </label>
  );
  const confirm = () => name !== '' && attempt(() => switchRater(name));
  return { field, isBlank: name === '', confirm };
}

/** Stands in for a screen until there is a rater, since what a screen may show depends on who. */
export function FirstRater() {
  // A dialog that was open when this appeared has kept the focus from it.
  const isCovered = useApp((state) => state.dialog !== null);
  const { field, isBlank, confirm } = useRaterName();
  return (
    <form
      key={String(isCovered)}
      className="first-rater"
      onSubmit={(event) => {
        event.preventDefault();
        void confirm();
      }}
    >
      <h1>Who is reading?</h1>
      {field}
      <Button look="primary" type="submit" shortcut="Enter" disabled={isBlank}>
        Continue
      </Button>
    </form>
  );
}

export function RaterDialog() {
  const { field, isBlank, confirm } = useRaterName();
  const current = useApp((state) => state.rater);
  const raters = useApp((state) => state.study?.raters) ?? [];
  const others = raters.filter(({ name }) => name !== current).slice(0, RATERS_OFFERED);
  return (
    <Dialog title="Switch rater" onClose={() => showDialog(null)} onSubmit={confirm}>
      {field}
      {others.length > 0 && (
        <div className="rater-list">
          {others.map(({ name }) => (
            <Button key={name} onClick={() => attempt(() => switchRater(name))}>
              {name}
            </Button>
          ))}
        </div>
      )}
      <footer>
        <Button look="primary" type="submit" disabled={isBlank}>
          Switch
        </Button>
      </footer>
    </Dialog>
  );
}
