import { X } from 'lucide-react';
import type { Evidence } from '../../core/label.ts';

interface EvidenceListProps {
  evidence: Evidence[];
  onStep: (step: number) => void;
  onRemove?: (piece: Evidence) => void;
}

export function EvidenceList({ evidence, onStep, onRemove }: EvidenceListProps) {
  return (
    <ul className="evidence-list">
      {evidence.map((piece) => (
        <li className="row" key={[piece.step, piece.field, piece.start, piece.end].join()}>
          <button type="button" className="link" onClick={() => onStep(piece.step)}>
            Step {piece.step}
          </button>
          <q className="truncate spacer" dir="auto" title={piece.quote}>
            {piece.quote}
          </q>
          {onRemove && (
            <button
              type="button"
              className="muted row"
              aria-label="Remove evidence"
              onClick={() => onRemove(piece)}
            >
              <X />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
