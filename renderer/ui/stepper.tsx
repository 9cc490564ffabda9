import { ArrowLeft, ArrowRight } from 'lucide-react';
import { integer } from '../../core/reports/document/numbers.ts';
import { Button } from './button.tsx';

interface StepperProps {
  /** Counts from 1. Null if the item on screen has left the list. */
  position: number | null;
  total: number;
  onTurn: (to: 'previous' | 'next') => void;
}

/** A position in a list, between the previous and next buttons. */
export function Stepper({ position, total, onTurn }: StepperProps) {
  return (
    <div className="row muted">
      <Button
        look="quiet"
        aria-label="Previous"
        disabled={position === 1}
        onClick={() => onTurn('previous')}
      >
        <ArrowLeft />
      </Button>
      <span className="spacer" data-testid="position">
        {position === null ? 'Not in this list' : `${integer(position)} of ${integer(total)}`}
      </span>
      <Button
        look="quiet"
        aria-label="Next"
        disabled={position === total}
        onClick={() => onTurn('next')}
      >
        <ArrowRight />
      </Button>
    </div>
  );
}
