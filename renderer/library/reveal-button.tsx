import { Eye, EyeOff } from 'lucide-react';
import { useStudy } from '../app/store.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { conceal, useLibrary, withReveal } from './library-store.ts';
import { useFields } from './use-rows.ts';

/** Lets someone who is reviewing, not rating, see what the mode would hold back. */
export function RevealButton() {
  const isBlind = useStudy().mode === 'blind';
  const fields = useFields();
  const reveal = useLibrary((state) => state.reveal);
  const action = reveal
    ? { name: 'Hide labels and verdicts', run: () => conceal(fields) }
    : { name: 'Show labels and verdicts', run: () => withReveal(() => {}) };
  useActions([!isBlind && action]);
  if (isBlind) return null;
  return (
    <Button onClick={action.run}>
      {reveal ? <EyeOff /> : <Eye />}
      {action.name}
    </Button>
  );
}

export function RevealDialog() {
  const afterReveal = useLibrary((state) => state.afterReveal);
  if (!afterReveal) return null;
  const decline = () => useLibrary.setState({ afterReveal: null });
  const confirm = () => {
    useLibrary.setState({ reveal: true, afterReveal: null });
    afterReveal();
  };
  return (
    <Dialog title="Show labels and verdicts?" onClose={decline} onSubmit={confirm}>
      <p>
        They are withheld on trajectories that you have not labelled, so that they cannot sway you.
        So are the filters and orders that depend on them.
      </p>
      <p>
        If you later label one whose row has been on screen, that label is recorded as not blind,
        and headline figures leave it out.
      </p>
      <footer>
        <Button data-autofocus onClick={decline}>
          Stay blind
        </Button>
        <Button look="primary" type="submit">
          Show them
        </Button>
      </footer>
    </Dialog>
  );
}
