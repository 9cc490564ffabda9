import type { ItemView } from '../../core/contract/library.ts';
import type { Verdict } from '../../core/verdict.ts';
import { Pill } from '../ui/pill.tsx';
import { VisibleText } from './visible-text.tsx';

const FAILURES: Record<Verdict['outcome'], string | null> = {
  answered: null,
  unreadable: 'Its reply held no readable verdict.',
  refused: 'It refused to judge this.',
  truncated: 'Its reply was cut off.',
  overflow: 'The transcript was too long for it.',
  error: 'The call to it failed.',
};

/** Links a mention only of a step that the verdict cites: other judges number steps their way. */
function Rationale({
  text,
  cited,
  onStep,
}: {
  text: string;
  cited: number[];
  onStep: (step: number) => void;
}) {
  return text.split(/(\bstep \d+)/i).map((piece, index) => {
    const step = index % 2 === 1 ? Number(piece.slice('step '.length)) : 0;
    return cited.includes(step) ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of one text never move
      <button key={index} type="button" className="link" onClick={() => onStep(step)}>
        {piece}
      </button>
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: as above
      <VisibleText key={index} text={piece} />
    );
  });
}

interface RationalesProps {
  verdicts: NonNullable<ItemView['verdicts']>;
  onStep: (step: number) => void;
}

export function Rationales({ verdicts, onStep }: RationalesProps) {
  if (verdicts.length === 0) return null;
  return (
    <section className="panel-section" aria-label="Rationales">
      <h2 className="eyebrow">Why</h2>
      {verdicts.map(({ judge, outcome, rationale, citedSteps }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a judge can have run twice
        <p className="remark" key={index}>
          <Pill tone="judge">{judge}</Pill>{' '}
          {rationale ? (
            <Rationale text={rationale} cited={citedSteps} onStep={onStep} />
          ) : (
            <span className="muted">{FAILURES[outcome] ?? 'It gave no rationale.'}</span>
          )}
        </p>
      ))}
    </section>
  );
}
