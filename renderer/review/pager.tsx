import { List } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReviewItem } from '../../core/contract/review.ts';
import { Button } from '../ui/button.tsx';
import { Stepper } from '../ui/stepper.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { showOverview } from './review-store.ts';

/** Escape leaves a field first, and the view only if pressed again. */
function leave(): void {
  const field = document.activeElement;
  if (field instanceof HTMLElement && field.matches('input, textarea')) field.blur();
  else showOverview();
}

interface PagerProps {
  item: ReviewItem;
  position: number | null;
  total: number;
  onTurn: (to: 'previous' | 'next') => void;
  /** The control that chooses the list. */
  children: ReactNode;
}

/** The reviewer's position in a list, shown above the outline. */
export function Pager({ item, position, total, onTurn, children }: PagerProps) {
  useKeys({
    Escape: { name: 'Back to the overview', run: leave },
    ArrowLeft: { name: 'Go to the previous one', run: () => onTurn('previous') },
    ArrowRight: { name: 'Go to the next one', run: () => onTurn('next') },
  });
  const { run, task, trial } = item.trajectory;
  const name = [task, trial, run].filter(Boolean).join(' · ');
  return (
    <header className="queue-heading pager">
      <Button shortcut="Esc" onClick={showOverview}>
        <List /> <span className="spacer">Overview</span>
      </Button>
      {children}
      <Stepper {...{ position, total, onTurn }} />
      <p className="muted truncate" title={name}>
        {name}
      </p>
    </header>
  );
}
