import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';

interface RemovalProps {
  title: string;
  verb?: 'Remove' | 'Delete';
  onClose: () => void;
  onRemove: () => void;
  /** Set while it is not yet known what would be removed, or if nothing can be. */
  disabled?: boolean;
  /** What will go, and what will stay. */
  children: ReactNode;
}

/**
 * Asks before something is removed. The focus starts on "Keep it", so a stray Enter removes
 * nothing.
 */
export function RemovalDialog({
  title,
  verb = 'Remove',
  onClose,
  onRemove,
  disabled,
  children,
}: RemovalProps) {
  return (
    <Dialog title={title} onClose={onClose} onSubmit={onRemove}>
      {children}
      <footer>
        <Button data-autofocus onClick={onClose}>
          Keep it
        </Button>
        <Button look="primary" type="submit" disabled={disabled}>
          {verb}
        </Button>
      </footer>
    </Dialog>
  );
}
