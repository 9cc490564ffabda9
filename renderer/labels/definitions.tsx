import { create } from 'zustand';
import { useKeys } from '../ui/use-keys.ts';

export const useDefinitions = create(() => ({ shown: false }));
const toggleDefinitions = () => useDefinitions.setState(({ shown }) => ({ shown: !shown }));

export function DefinitionsButton() {
  const definitions = useDefinitions((state) => state.shown);
  useKeys({ d: { name: 'Show or hide definitions', run: toggleDefinitions } });
  return (
    <button
      type="button"
      className="row muted"
      aria-pressed={definitions}
      onClick={toggleDefinitions}
    >
      {definitions ? 'Hide' : 'Show'} definitions <kbd aria-hidden>D</kbd>
    </button>
  );
}
