import { ArrowLeft, Columns3, Import, Search } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { COMMANDS } from '../app/commands.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { TYPING_PAUSE_MS } from '../ui/use-settled.ts';
import { changeQuery, openDialog, removeCell, useLibrary } from './library-store.ts';
import { pickNone } from './picks.ts';
import { RevealButton } from './reveal-button.tsx';

const IMPORTS = [COMMANDS['import-files'], COMMANDS['import-folder']];
const COLUMNS = { name: 'Choose columns…', run: () => openDialog('columns') };
const SORT = { name: 'Sort by…', run: () => openDialog('sort') };

const BACK = {
  name: 'Back to the report',
  run: () => {
    removeCell();
    COMMANDS['show-reports'].run();
  },
};

function SearchBox() {
  const search = useLibrary((state) => state.query.search);
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(search);
  // Nothing waits once the two agree, so a search that was sent and then cleared cannot come back.
  useEffect(() => {
    if (typed === search) return undefined;
    const timer = setTimeout(() => changeQuery({ search: typed }), TYPING_PAUSE_MS);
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
          if (typed !== search) changeQuery({ search: typed });
          event.currentTarget.blur();
        }}
      />
      {typed === '' && <kbd>/</kbd>}
    </search>
  );
}

export function Toolbar() {
  const hasCell = useLibrary((state) => state.query.cell !== undefined);
  useActions([hasCell && BACK]);
  useKeys({ c: COLUMNS, s: SORT });
  return (
    <div className="library-toolbar row">
      {hasCell && (
        <Button title={BACK.name} aria-label={BACK.name} onClick={BACK.run}>
          <ArrowLeft /> Report
        </Button>
      )}
      <SearchBox />
      <span className="spacer" />
      <RevealButton />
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
