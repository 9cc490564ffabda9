import { ArrowLeft, Columns3, Import, Search, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { COMMANDS } from '../app/commands.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { TYPING_PAUSE_MS } from '../ui/use-settled.ts';
import { conceal, openDialog, relist, setFilter, useLibrary } from './library-store.ts';
import { pickNone } from './picks.ts';
import { RevealButton } from './reveal-button.tsx';
import { useFields } from './use-rows.ts';

const IMPORTS = [COMMANDS['import-files'], COMMANDS['import-folder']];
const COLUMNS = { name: 'Choose columns…', run: () => openDialog('columns') };
const SORT = { name: 'Sort by…', run: () => openDialog('sort') };

/** The heading of a list that a report opened. */
export function ReportBanner({ title }: { title: string }) {
  const fields = useFields();
  const leave = () =>
    useLibrary.getState().reveal ? relist({ selection: null }) : conceal(fields);
  const back = {
    name: 'Back to the report',
    run: () => {
      leave();
      COMMANDS['show-reports'].run();
    },
  };
  useActions([back, { name: 'Show all trajectories', run: leave }]);
  return (
    <div className="selection row">
      <Button onClick={back.run}>
        <ArrowLeft /> {back.name}
      </Button>
      <strong className="truncate spacer">{title}</strong>
      <Button look="quiet" onClick={leave}>
        <X /> Show all
      </Button>
    </div>
  );
}

function SearchBox() {
  const search = useLibrary((state) => state.filter.search);
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(search);
  // Nothing waits once the two agree, so a search that was sent and then cleared cannot come back.
  useEffect(() => {
    if (typed === search) return undefined;
    const timer = setTimeout(() => setFilter({ search: typed }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, search]);
  useEffect(() => setTyped(search), [search]);
  useKeys({
    '/': { name: 'Search transcripts', run: () => input.current?.select() },
    Escape: () => (document.activeElement === input.current ? input.current?.blur() : pickNone()),
  });
  return (
    <search className="search-box">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        placeholder="Search transcripts"
        spellCheck={false}
        maxLength={1000}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || !['Enter', 'ArrowDown'].includes(event.key)) return;
          if (typed !== search) setFilter({ search: typed });
          event.currentTarget.blur();
        }}
      />
      {typed === '' && <kbd>/</kbd>}
    </search>
  );
}

export function Toolbar() {
  const isSelection = useLibrary((state) => state.selection !== null);
  useKeys({ c: COLUMNS, s: SORT });
  return (
    <div className="library-toolbar row">
      <SearchBox />
      <span className="spacer" />
      {!isSelection && <RevealButton />}
      <Button onClick={COLUMNS.run}>
        <Columns3 /> Columns
      </Button>
      <MenuButton items={IMPORTS}>
        <Import /> Import
      </MenuButton>
      <Button look="primary" onClick={COMMANDS['show-label'].run}>
        Start labeling
      </Button>
    </div>
  );
}
