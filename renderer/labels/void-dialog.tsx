import { useState } from 'react';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import type { LabelSession } from './session.ts';

export function VoidDialog({ session, onClose }: { session: LabelSession; onClose: () => void }) {
  const [reason, setReason] = useState('');
  const hasReason = reason.trim() !== '';
  function submit() {
    if (!hasReason) return;
    onClose();
    void session.voidAsSlip(reason);
  }
  return (
    <Dialog title="Void as a slip" onClose={onClose} onSubmit={submit}>
      <p>
        For a label that you did not mean, as with a wrong key. It stops counting, and reports say
        how many were voided and what the figures would be with them. If you have changed your mind,
        revise it instead.
      </p>
      <label className="field">
        <span>Reason</span>
        <input
          data-autofocus
          dir="auto"
          maxLength={500}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <small>A label that you then give this trajectory is not blind.</small>
      </label>
      <footer>
        <Button onClick={onClose}>Keep the label</Button>
        <Button look="primary" type="submit" disabled={!hasReason}>
          Void it
        </Button>
      </footer>
    </Dialog>
  );
}
