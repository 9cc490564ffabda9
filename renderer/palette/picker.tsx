import { Check, Search } from 'lucide-react';
import {
  Fragment,
  type KeyboardEvent,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import { keyCap } from '../labels/keys.ts';
import type { Action } from './use-actions.ts';
import './palette.css';

export interface Choice extends Action {
  group: string;
  detail?: string;
  /** A choice with a tick is a switch, and leaves the picker open. */
  isTicked?: boolean;
}

interface PickerProps {
  title: string;
  choices: Choice[];
  /** Listed after the choices that match, whatever was typed. */
  extras?: Choice[];
  onType?: (query: string) => void;
  onClose: () => void;
}

export const MOD = /Mac/.test(navigator.platform) ? '⌘' : 'Ctrl';

function Keys({ name }: { name: string }) {
  const caps = name.split(/\+(?!$)/).map((part) => (part === 'Mod' ? MOD : keyCap(part)));
  return <kbd>{caps.join(' ')}</kbd>;
}

/** Every typed word must begin a word of the choice's name or group. Names count first. */
function matching(choices: Choice[], query: string): Choice[] {
  const spaced = (text: string) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')}`;
  const words = spaced(query).split(' ').filter(Boolean);
  if (words.length === 0) return query.trim() === '' ? choices : [];
  const fits = (text: string) => words.every((word) => spaced(text).includes(` ${word}`));
  const byName = choices.filter(({ name }) => fits(name));
  const byGroup = choices.filter(({ name, group }) => !fits(name) && fits(`${name} ${group}`));
  return [...byName, ...byGroup];
}

/** A list to choose from by typing: the command palette, and any long menu. */
export function Picker({ title, choices, extras = [], onType, onClose }: PickerProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const list = useId();
  const [query, setQuery] = useState('');
  const [wanted, setWanted] = useState(0);
  const shown = [...matching(choices, query), ...extras];
  const current = Math.min(wanted, shown.length - 1);

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  useEffect(() => {
    document.getElementById(`${list}-${current}`)?.scrollIntoView({ block: 'nearest' });
  }, [list, current]);

  function choose(choice: Choice | undefined): void {
    // Closing gives the focus back, which must happen before the action can move it.
    if (choice && choice.isTicked === undefined) flushSync(onClose);
    choice?.run();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing || (step === undefined && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step === undefined) choose(shown[current]);
    else setWanted((current + step + shown.length) % shown.length || 0);
  }

  return (
    <dialog
      ref={dialog}
      className="dialog picker"
      aria-label={title}
      closedby="any"
      onCancel={onClose}
    >
      <div className="row">
        <Search />
        <input
          role="combobox"
          aria-label={title}
          aria-expanded
          aria-controls={list}
          aria-activedescendant={current < 0 ? undefined : `${list}-${current}`}
          placeholder={title}
          spellCheck={false}
          maxLength={200}
          value={query}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setQuery(target.value);
            setWanted(0);
            onType?.(target.value);
          }}
        />
        <kbd>Esc</kbd>
      </div>
      <div id={list} role="listbox" aria-label={title} tabIndex={-1}>
        {shown.map((choice, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two trajectories can have one name
          <Fragment key={index}>
            {choice.group !== shown[index - 1]?.group && (
              <div className="eyebrow" aria-hidden>
                {choice.group}
              </div>
            )}
            <button
              type="button"
              role="option"
              id={`${list}-${index}`}
              tabIndex={-1}
              aria-selected={index === current}
              aria-checked={choice.isTicked}
              onPointerMove={() => setWanted(index)}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => choose(choice)}
            >
              {choice.isTicked !== undefined && <Check />}
              <bdi className="truncate">{choice.name}</bdi>
              <bdi className="truncate muted spacer">{choice.detail}</bdi>
              {choice.key && <Keys name={choice.key} />}
            </button>
          </Fragment>
        ))}
      </div>
      {shown.length === 0 && <p className="muted">Nothing here has that name.</p>}
    </dialog>
  );
}
