import { useStore } from 'zustand';
import { keepEvidence } from './answer-keys.ts';
import type { Answering } from './answering.ts';
import { EvidenceList } from './evidence-list.tsx';
import type { FormSession } from './form-session.ts';

interface OwnEvidenceProps {
  session: FormSession;
  answering: Answering;
  onStep: (step: number) => void;
}

export function OwnEvidence({ session, answering, onStep }: OwnEvidenceProps) {
  const { content, editing } = useStore(session.store);
  if (!editing && content.evidence.length === 0) return null;
  return (
    <section className="panel-section" aria-label="Evidence">
      <h2 className="eyebrow">Evidence</h2>
      <EvidenceList
        evidence={content.evidence}
        onStep={onStep}
        onRemove={editing ? (piece) => answering.toggleEvidence([piece]) : undefined}
      />
      {editing && (
        <button
          type="button"
          className="row muted"
          // A mouse press would otherwise clear the selection before the click could read it.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => keepEvidence(session, answering)}
        >
          <kbd aria-hidden>E</kbd> Keep the selected text, or the current step
        </button>
      )}
    </section>
  );
}
