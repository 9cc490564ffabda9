import { Moon, Sun, SunMoon, UserRound } from 'lucide-react';
import { Button } from '../ui/button.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { Pill } from '../ui/pill.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { setTheme, showScreen } from './actions.ts';
import { command } from './commands.ts';
import { attempt, SCREENS, useApp, useStudy } from './store.ts';

const STUDY_MENU = [
  { name: 'Import files…', run: command('import-files') },
  { name: 'Import a folder…', run: command('import-folder') },
  { name: 'Export labels and verdicts…', run: command('export-labels') },
  { name: 'Export trajectories…', run: command('export-trajectories') },
  { name: 'Close study', run: command('close-study') },
];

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
    <Button
      look="quiet"
      aria-label={label}
      title={label}
      onClick={() => attempt(() => setTheme(next))}
    >
      <Icon />
    </Button>
  );
}

export function TopBar() {
  const study = useStudy();
  const screen = useApp((state) => state.screen);
  const rater = useApp((state) => state.rater);
  return (
    <header className="top-bar">
      <MenuButton look="quiet" items={STUDY_MENU}>
        <strong className="truncate">{study.name}</strong>
      </MenuButton>
      <Tabs label="Screens" tabs={SCREENS} current={screen} onChange={showScreen} />
      <span className="spacer" />
      {study.synthetic && (
        <Pill tone="warning">Synthetic: its agents, raters and judges are simulated</Pill>
      )}
      <ThemeButton />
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
