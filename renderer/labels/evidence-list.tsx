import { X } from 'lucide-react';
import { useContext } from 'react';
import type { Evidence } from '../../core/model/label.ts';
import { ShowEvidenceContext } from '../transcript/navigation.ts';

/** The most characters of a quote to show. A quote can be a whole tool result, of any size. */
const QUOTED = 300;

interface EvidenceListProps {
  evidence: Evidence[];
  onStep: (step: number) => void;
  onRemove?: (piece: Evidence) => void;
}

export function EvidenceList({ evidence, onStep, onRemove }: EvidenceListProps) {
  const show = useContext(ShowEvidenceContext) ?? ((piece: Evidence) => onStep(piece.step));
  return (
    <ul className="evidence-list">
      {evidence.map((piece) => (
        <li className="row" key={[piece.step, piece.field, piece.start, piece.end].join()}>
          <button type="button" className="link" onClick={() => show(piece)}>
            Step {piece.step}
          </button>
          <q className="truncate spacer" dir="auto" title={piece.quote.slice(0, QUOTED)}>
            {piece.quote.slice(0, QUOTED)}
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
