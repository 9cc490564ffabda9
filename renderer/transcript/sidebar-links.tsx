import type { ItemView } from '../../core/contract/library.ts';
import { CONTEXT_TABS, type ContextTab } from './context-dialog.tsx';
import { openFind } from './find-bar.tsx';
import { toggleRaw, useRawView } from './raw-view.ts';
import type { Find } from './use-find.ts';

const CONTEXT_KEYS: Partial<Record<ContextTab, string>> = { system: 'C', source: 'G' };

export function ContextLinks({
  item,
  onOpen,
}: {
  item: ItemView;
  onOpen: (tab: ContextTab) => void;
}) {
  const { system, tools, initialState } = item.trajectory.context;
  const isAbsent = {
    system: !system,
    tools: tools.length === 0,
    state: initialState === null,
    source: !item.hasTranscript,
  };
  return CONTEXT_TABS.map(({ id, name }) => (
    <button key={id} type="button" className="context-link" onClick={() => onOpen(id)}>
      {name}
      <span className="muted spacer">{isAbsent[id] ? 'none' : id === 'tools' && tools.length}</span>
      {CONTEXT_KEYS[id] && <kbd aria-hidden>{CONTEXT_KEYS[id]}</kbd>}
    </button>
  ));
}

export function ViewLinks({ find }: { find: Find }) {
  const raw = useRawView((state) => state.raw);
  return (
    <div className="view-links">
      <button type="button" className="context-link" onClick={() => openFind(find)}>
        <span className="spacer">Find</span>
        <kbd aria-hidden>/</kbd>
      </button>
      <button type="button" className="context-link" aria-pressed={raw} onClick={toggleRaw}>
        <span className="spacer">Raw text</span>
        <kbd aria-hidden>P</kbd>
      </button>
    </div>
  );
}
