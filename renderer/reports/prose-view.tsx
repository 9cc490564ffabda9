// biome-ignore-all lint/suspicious/noArrayIndexKey: a sentence's parts have no identity but their place.
import type { ReactNode } from 'react';
import { type Opens, type Prose, visible } from '../../core/present/model.ts';
import { useActions } from './actions.ts';

export function Opener({
  opens,
  look,
  children,
}: {
  opens: Opens | undefined;
  look: string;
  children: ReactNode;
}) {
  const { open } = useActions();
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

export function ProseView({ prose }: { prose: Prose }) {
  return prose.map((part, place) =>
    typeof part === 'string' ? (
      visible(part)
    ) : (
      <Opener key={place} opens={part.opens} look="link">
        {visible(part.text)}
      </Opener>
    ),
  );
}
