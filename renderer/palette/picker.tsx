import { Check, Search } from 'lucide-react';
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react';
import {
  Autocomplete,
  Header,
  Input,
  ListLayout,
  Menu,
  MenuItem,
  MenuSection,
  TextField,
  Virtualizer,
} from 'react-aria-components';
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

/** Only the rows in view are drawn, which keeps a key press quick in a list of hundreds. */
const LAYOUT = { rowSize: 30, headingSize: 27, padding: 6 };

/** Autocomplete would pass these keys to the menu, which would then lose its current choice. */
const CARET_KEYS = ['ArrowLeft', 'ArrowRight', 'Home', 'End'];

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

/** Neighbouring choices of one group. A choice's id is its position, since names can repeat. */
function sectionsOf(choices: Choice[]) {
  const sections: { group: string; items: (Choice & { id: number })[] }[] = [];
  choices.forEach((choice, id) => {
    if (sections.at(-1)?.group !== choice.group) sections.push({ group: choice.group, items: [] });
    sections.at(-1)?.items.push({ ...choice, id });
  });
  return sections;
}

/** A list to choose from by typing: the command palette, and any long menu. */
export function Picker({ title, choices, extras = [], onType, onClose }: PickerProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [query, setQuery] = useState('');
  const [menuKey, setMenuKey] = useState(0);
  const shown = [...matching(choices, query), ...extras];
  const sections = sectionsOf(shown);

  // The input takes the focus before the next key event, so no typed key is lost.
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  /** A new menu focuses its first row only a render later, so no focus counts as that row. */
  function focusedRow(): number {
    const row = dialog.current?.querySelector<HTMLElement>('[data-key][data-focused]');
    return Number(row?.dataset.key ?? 0);
  }

  function type(text: string): void {
    // A new menu focuses the best match, but takes twice as long to draw. Autocomplete loses the
    // focus after a deletion or a paste, and can leave it on a later row.
    if (text.slice(0, -1) !== query || focusedRow() > 0) setMenuKey(menuKey + 1);
    setQuery(text);
    onType?.(text);
  }

  function choose({ isTicked, run }: Choice): void {
    // Closing gives the focus back, which must happen before the action can move it.
    if (isTicked === undefined) flushSync(onClose);
    run();
  }

  function onKeyDownCapture(event: KeyboardEvent): void {
    if (CARET_KEYS.includes(event.key)) event.stopPropagation();
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    // Autocomplete would ignore an Enter that comes before the menu has focused a row.
    event.stopPropagation();
    event.preventDefault();
    const choice = shown[focusedRow()];
    if (choice) choose(choice);
  }

  return (
    <dialog
      ref={dialog}
      className="dialog picker"
      aria-label={title}
      closedby="any"
      onCancel={onClose}
      onKeyDownCapture={onKeyDownCapture}
    >
      <Autocomplete inputValue={query} onInputChange={type}>
        <TextField className="row" aria-label={title} maxLength={200}>
          <Search />
          <Input placeholder={title} role="combobox" aria-haspopup="menu" aria-expanded />
          <kbd>Esc</kbd>
        </TextField>
        <Virtualizer layout={ListLayout} layoutOptions={LAYOUT}>
          <Menu key={menuKey} aria-label={title} autoFocus="first" shouldFocusWrap>
            {sections.map(({ group, items }) => (
              <MenuSection
                key={items[0]?.id}
                selectionMode={items[0]?.isTicked === undefined ? 'none' : 'multiple'}
                selectedKeys={items.flatMap(({ id, isTicked }) => (isTicked ? id : []))}
              >
                <Header className="eyebrow">{group}</Header>
                {items.map((item) => (
                  <MenuItem
                    key={item.id}
                    id={item.id}
                    textValue={item.name}
                    onAction={() => choose(item)}
                  >
                    {item.isTicked !== undefined && <Check />}
                    <bdi className="truncate">{item.name}</bdi>
                    <bdi className="truncate muted spacer">{item.detail}</bdi>
                    {item.key && <Keys name={item.key} />}
                  </MenuItem>
                ))}
              </MenuSection>
            ))}
          </Menu>
        </Virtualizer>
      </Autocomplete>
      {sections.length === 0 && <p className="muted">Nothing here has that name.</p>}
    </dialog>
  );
}
