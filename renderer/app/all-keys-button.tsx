import { command } from './commands.ts';

/** Ends the hints of a status bar. */
export function AllKeysButton() {
  return (
    <button type="button" onClick={command('show-keys')}>
      <kbd>?</kbd> all keys
    </button>
  );
}
