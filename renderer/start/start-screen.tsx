import { FilePlus2, FolderOpen, Import, Sparkles } from 'lucide-react';
import { openStudy } from '../app/actions.ts';
import { command } from '../app/commands.ts';
import { attempt } from '../app/store.ts';
import { ThemeButton } from '../app/top-bar.tsx';
import { RecoveryOffer } from '../backups/recovery.tsx';
import { useCall } from '../client.ts';
import './start.css';

const WAYS_IN = [
  {
    Icon: Sparkles,
    name: 'Try the example study',
    text: 'About 200 synthetic trajectories, with simulated raters and judges and a queue for you.',
    run: command('open-example'),
  },
  {
    Icon: Import,
    name: 'Import logs',
    text: 'Choose agent logs or a ratings table, or drop files and folders anywhere in this window.',
    run: command('import-files'),
  },
  {
    Icon: FilePlus2,
    name: 'New study',
    text: 'Name it and choose a rubric first.',
    run: command('new-study'),
  },
  {
    Icon: FolderOpen,
    name: 'Open a study',
    text: 'A study is one .concord file.',
    run: command('open-study'),
  },
];

export function StartScreen() {
  const { data: recent = [] } = useCall('study.recent', {});
  return (
    <main className="start">
      <header>
        <div className="row">
          <h1 className="spacer">Concord</h1>
          <ThemeButton />
        </div>
        <p className="muted">
          Label what your agents did, and measure how far raters and judges agree.
        </p>
      </header>
      <RecoveryOffer />
      <div className="ways-in">
        {WAYS_IN.map(({ Icon, name, text, run }) => (
          <button key={name} type="button" className="card" onClick={run}>
            <Icon />
            <strong>{name}</strong>
            <span className="muted">{text}</span>
          </button>
        ))}
      </div>
      {recent.length > 0 && (
        <section className="recent" aria-label="Recent studies">
          <h2 className="eyebrow">Recent studies</h2>
          {recent.map(({ path, name }) => (
            <button
              key={path}
              type="button"
              title={path}
              onClick={() => attempt(() => openStudy(path))}
            >
              <strong className="truncate">{name}</strong>
              <span className="muted truncate">{path}</span>
            </button>
          ))}
        </section>
      )}
    </main>
  );
}
