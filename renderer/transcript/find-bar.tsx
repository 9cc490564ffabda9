import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { type KeyboardEvent, useRef } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../ui/button.tsx';
import { useKeys } from '../ui/use-keys.ts';
import type { Find } from './use-find.ts';

const FIELD_ID = 'find-field';

export function openFind(find: Find): void {
  // The field must exist before the next key arrives, or that key would answer a question.
  if (find.text === null) flushSync(() => find.setText(''));
  const field = document.getElementById(FIELD_ID);
  if (field instanceof HTMLInputElement) field.select();
}

function describe({ pattern, total, index, current }: Find): string {
  if (!pattern) return '';
  if (!current) return 'No matches';
  const where = current.block.step === 0 ? 'in the context' : `step ${current.block.step}`;
  return `${(index + 1).toLocaleString('en')} of ${total.toLocaleString('en')}, ${where}`;
}

export function FindBar({ find }: { find: Find }) {
  const field = useRef<HTMLInputElement>(null);
  useKeys({
    '/': { name: 'Find in this trajectory', run: () => openFind(find) },
    'Mod+f': () => openFind(find),
    '.': () => find.moveBy(1),
    ',': () => find.moveBy(-1),
  });
  if (find.text === null) return null;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') find.moveBy(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape') find.setText(null);
    else if (event.key === 'f' && (event.ctrlKey || event.metaKey)) field.current?.select();
    else return;
    event.preventDefault();
  }
  const actions = [
    { name: 'Previous match', hint: 'Shift Enter', Icon: ChevronUp, run: () => find.moveBy(-1) },
    { name: 'Next match', hint: 'Enter', Icon: ChevronDown, run: () => find.moveBy(1) },
    { name: 'Close find', hint: 'Esc', Icon: X, run: () => find.setText(null) },
  ];
  return (
    <search className="find-bar row">
      <Search className="muted" />
      <input
        id={FIELD_ID}
        ref={field}
        className="spacer"
        aria-label="Find in the trajectory"
        placeholder="Find in every step and the context"
        spellCheck={false}
        value={find.text}
        onChange={(event) => find.setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <span className="muted" aria-live="polite" data-testid="find-count">
        {describe(find)}
      </span>
      {actions.map(({ name, hint, Icon, run }) => (
        <Button key={name} look="quiet" aria-label={name} title={`${name} (${hint})`} onClick={run}>
          <Icon />
        </Button>
      ))}
    </search>
  );
}
