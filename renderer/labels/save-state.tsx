import { useStore } from 'zustand';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import type { FormSession } from './form-session.ts';

const SAVE_STATES = { saved: '✓ Saved', saving: 'Saving…', failed: '✕ Not saved' };

export function SaveState({ session }: { session: FormSession }) {
  const save = useStore(session.store, (state) => state.save);
  return (
    <span className="save-state" data-state={save} data-testid="save-state">
      {SAVE_STATES[save]}
    </span>
  );
}

export function SaveFailure({ session }: { session: FormSession }) {
  const error = useStore(session.store, (state) => state.error);
  if (error === null) return null;
  return (
    <Banner tone="danger" action={<Button onClick={() => session.retry()}>Try again</Button>}>
      <strong>Not saved.</strong> {error}
    </Banner>
  );
}
