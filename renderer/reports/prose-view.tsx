// biome-ignore-all lint/suspicious/noArrayIndexKey: a sentence's parts have no identity but their place.
import type { ReactNode } from 'react';
import { type Opens, type Prose, visible } from '../../core/reports/document/model.ts';
import { useReportActions } from './actions.ts';

export function Opener({
  opens,
  look,
  children,
}: {
  opens: Opens | undefined;
  look: string;
  children: ReactNode;
}) {
  const { open } = useReportActions();
  if (!opens) return children;
  return (
    <button
      type="button"
      className={look}
      title={`Open ${visible(opens.title)}`}
      onClick={() => open(opens)}
    >
      {children}
    </button>
  );
}

const PUNCTUATION = /^[.,:)]*/;

/** A button may end a line, so the punctuation after it is moved in beside it. */
export function ProseView({ prose }: { prose: Prose }) {
  const parts = prose.filter((part) => part !== '');
  return parts.map((part, place) => {
    if (typeof part === 'string') {
      return visible(typeof parts[place - 1] === 'object' ? part.replace(PUNCTUATION, '') : part);
    }
    const next = parts[place + 1];
    return (
      <span key={place} className="report-count">
        <Opener opens={part.opens} look="link">
          {visible(part.text)}
        </Opener>
        {typeof next === 'string' && PUNCTUATION.exec(next)?.[0]}
      </span>
    );
  });
}
