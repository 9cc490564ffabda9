import { useEffectEvent, useLayoutEffect } from 'react';
import { type Action, useActions } from '../palette/use-actions.ts';

/**
 * Actions by key name: a lower-case character, or a name such as `Enter`, `Shift+ArrowUp` or
 * `Mod+z`. An action with a name is also listed in the command palette.
 */
export type KeyMap = Record<string, (() => void) | Action | undefined>;

/** The only keys that act again when held down. None of them changes a label. */
const REPEATING = new Set(['j', 'k', 'ArrowUp', 'ArrowDown', 'PageUp', 'PageDown']);
const WHILE_TYPING = new Set(['Mod+Enter', 'Mod+k', 'Escape']);
/**
 * Elements that keep their keys. `data-passes-keys` marks a list that would otherwise take a
 * shortcut as a search.
 */
const TEXT_ENTRY = 'input, textarea, select:not([data-passes-keys]), [contenteditable]';
const OVERLAY = 'dialog[open], [role="dialog"], [role="menu"]';

function nameOf(event: KeyboardEvent): string {
  // On a layout such as Russian, the key in the same place as the Latin letter stands in for it.
  const latin = /^\P{ASCII}$/u.test(event.key) ? /^Key(.)$/.exec(event.code)?.[1] : undefined;
  const key = latin ?? event.key;
  const plain = key.length === 1 ? key.toLowerCase() : key;
  if (!event.ctrlKey && !event.metaKey) return plain;
  return event.shiftKey ? `Mod+Shift+${plain}` : `Mod+${plain}`;
}

function belongsToPage(event: KeyboardEvent, name: string): boolean {
  // Safari ends a composition before its last key event, and marks that event only by key code 229.
  if (event.isComposing || event.keyCode === 229 || event.altKey) return true;
  if (event.defaultPrevented || document.querySelector(OVERLAY)) return true;
  const target = event.target instanceof Element ? event.target : document.body;
  if (target.closest(TEXT_ENTRY)) return !WHILE_TYPING.has(name);
  // Enter presses a button that was reached with Tab, but not one that was merely clicked.
  return name === 'Enter' && target.matches('button, summary') && !clickedLast;
}

let clickedLast = false;
document.addEventListener('pointerdown', () => {
  clickedLast = true;
});
document.addEventListener('keydown', (event) => {
  if (event.key === 'Tab') clickedLast = false;
});

/** A lookup into the key map of each mounted component, the earliest mounted first. */
const mounted = new Set<(key: string) => KeyMap[string]>();

function actionOf(key: string): KeyMap[string] {
  return [...mounted].map((find) => find(key)).find(Boolean);
}

window.addEventListener('keydown', (event) => {
  const name = nameOf(event);
  // One component's `Shift+d` comes before another's `d`.
  const action = (event.shiftKey && actionOf(`Shift+${name}`)) || actionOf(name);
  if (!action || belongsToPage(event, name)) return;
  event.preventDefault();
  const run = typeof action === 'function' ? action : action.run;
  if (!event.repeat || REPEATING.has(name)) run();
});

/** Shortcuts for as long as the component shows. None fires while typing or over a dialog. */
export function useKeys(keys: KeyMap): void {
  const bound = useEffectEvent((key: string) => (Object.hasOwn(keys, key) ? keys[key] : undefined));
  useActions(
    Object.entries(keys).map(([key, action]) => typeof action === 'object' && { ...action, key }),
  );
  // Registered before the paint, so that whatever is on screen already responds to its keys.
  useLayoutEffect(() => {
    const find = (key: string) => bound(key);
    mounted.add(find);
    return () => void mounted.delete(find);
  }, []);
}
