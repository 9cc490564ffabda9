import { Moon, Sun, SunMoon, UserRound } from 'lucide-react';
import { JobsButton } from '../jobs/jobs-button.tsx';
import { MOD } from '../palette/picker.tsx';
import { Button } from '../ui/button.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { Pill } from '../ui/pill.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { showScreen } from './actions.ts';
import { COMMANDS, command } from './commands.ts';
import { SCREENS, showDialog, useApp, useStudy } from './store.ts';

const STUDY_MENU = [
  'import-files',
  'import-folder',
  'merge-returns',
  'export-labels',
  'export-trajectories',
  'close-study',
] as const;

const THEMES = {
  system: { Icon: SunMoon, next: 'light' },
  light: { Icon: Sun, next: 'dark' },
  dark: { Icon: Moon, next: 'system' },
} as const;

export function ThemeButton() {
  const theme = useApp((state) => state.theme);
  const { Icon, next } = THEMES[theme];
  const label = `Theme: ${theme}`;
  return (
    <Button look="quiet" aria-label={label} title={label} onClick={command(`theme-${next}`)}>
      <Icon />
    </Button>
  );
}

export function StudyMenu({ commands }: { commands: readonly (keyof typeof COMMANDS)[] }) {
  const study = useStudy();
  return (
    <MenuButton look="quiet" items={commands.map((name) => COMMANDS[name])}>
      <strong className="truncate">{study.name}</strong>
    </MenuButton>
  );
}

/** What a lead's top bar and a rater's both have. */
export function SharedTools() {
  const study = useStudy();
  return (
    <>
      <JobsButton />
      {study.synthetic && <Pill tone="warning">Synthetic example, with simulated raters</Pill>}
      <Button
        className="button palette-button"
        shortcut={`${MOD} K`}
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => showDialog({ name: 'palette' })}
      >
        <span className="truncate">Search or run a command</span>
      </Button>
      <ThemeButton />
    </>
  );
}

export function TopBar() {
  const screen = useApp((state) => state.screen);
  const rater = useApp((state) => state.rater);
  return (
    <header className="top-bar">
      <StudyMenu commands={STUDY_MENU} />
      <Tabs label="Screens" tabs={SCREENS} current={screen} onChange={showScreen} />
      <span className="spacer" />
      <SharedTools />
      <button
        type="button"
        className="rater-chip"
        title="Switch rater"
        onClick={command('switch-rater')}
      >
        <UserRound />
        <span className="truncate">{rater ?? 'No rater yet'}</span>
      </button>
    </header>
  );
}
