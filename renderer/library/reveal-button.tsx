import { Eye, EyeOff } from 'lucide-react';
import { useState } from 'react';
import { useStudy } from '../app/store.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { useLibrary } from './library-store.ts';

/** Lets someone who is reviewing, not rating, see what the mode would hold back. */
export function RevealButton() {
  const { mode } = useStudy();
  const reveal = useLibrary((state) => state.reveal);
  const [asking, setAsking] = useState(false);
  if (mode === 'blind') return null;

  const confirm = () => {
    setAsking(false);
    useLibrary.setState({ reveal: true });
  };
  return (
    <>
      <Button onClick={() => (reveal ? useLibrary.setState({ reveal: false }) : setAsking(true))}>
        {reveal ? <EyeOff /> : <Eye />}
        {reveal ? 'Hide' : 'Show'} labels and verdicts
      </Button>
      {asking && (
        <Dialog
          title="Show labels and verdicts?"
          onClose={() => setAsking(false)}
          onSubmit={confirm}
        >
          <p>
            They are withheld on trajectories that you have not labelled, so that they cannot sway
            you. If you later label one that you have seen here, that label is recorded as not
            blind, and headline figures leave it out.
          </p>
          <footer>
            <Button onClick={() => setAsking(false)}>Stay blind</Button>
            <Button look="primary" type="submit" data-autofocus>
              Show them
            </Button>
          </footer>
        </Dialog>
      )}
    </>
  );
}
