import { Plus } from 'lucide-react';
import { useState } from 'react';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { NoTrajectories } from '../import/no-trajectories.tsx';
import { useLiveJobs } from '../jobs/use-jobs.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState, LoadFailure } from '../ui/empty-state.tsx';
import { Pill } from '../ui/pill.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { EDITORS } from './editors.tsx';
import { JudgeView } from './judge-view.tsx';
import { useJudgeDrafts, useJudgeEditor } from './judges-store.ts';
import { NewJudgeDialog } from './new-judge-dialog.tsx';
import './judges.css';

function Judges({ rater }: { rater: string }) {
  const { path: study, judges: withVerdicts } = useStudy();
  const editor = useJudgeEditor();
  const drafts = useJudgeDrafts();
  const [isAdding, setAdding] = useState(false);
  const { data: list, error, refetch } = useCall('judge.list', { study });
  const allJobs = useLiveJobs(useCall('judge.jobs', { study }).data);
  if (!list) return error && <LoadFailure message={error.message} retry={refetch} />;

  const byName = Map.groupBy(list.versions, ({ judge }) => judge);
  const names = [...new Set([...byName.keys(), ...drafts.keys()])];
  const judge = names.find((name) => name === editor.judge) ?? names[0] ?? '';
  const versions = byName.get(judge) ?? [];
  const saved = versions.find(({ version }) => version === editor.version) ?? versions.at(-1);
  const definition = drafts.get(judge) ?? saved?.definition;
  const dialog = isAdding && (
    <NewJudgeDialog
      taken={[...names, ...withVerdicts.map(({ name }) => name.replace(/@.*/, ''))]}
      latest={list.versions.map((each) => each.definition).findLast((each) => each.kind === 'llm')}
      onClose={() => setAdding(false)}
    />
  );
  const add = (look: 'plain' | 'primary') => (
    <Button look={look} onClick={() => setAdding(true)}>
      <Plus /> New judge
    </Button>
  );

  if (!definition) {
    return (
      <>
        <EmptyState title="Write a judge" actions={add('primary')}>
          Start from a template, try it on a few trajectories, then run it and see where it parts
          from your raters. Nothing leaves this machine until you allow a host.
        </EmptyState>
        {dialog}
      </>
    );
  }
  return (
    <>
      <nav className="judge-list" aria-label="Judges">
        {names.map((name) => {
          const own = byName.get(name) ?? [];
          const kind = (drafts.get(name) ?? own.at(-1)?.definition)?.kind;
          const isRunning = allJobs.some((job) => job.judge === name && job.state === 'running');
          return (
            <button
              key={name}
              type="button"
              aria-current={name === judge}
              onClick={() => useJudgeEditor.setState({ judge: name, version: null })}
            >
              <span className="row">
                <span className="truncate spacer">{name}</span>
                {isRunning && <Pill tone="judge">Running</Pill>}
              </span>
              <small className="muted">
                {kind && EDITORS[kind].name},{' '}
                {own.length > 0 ? counted(own.length, 'version') : 'not saved'}
              </small>
            </button>
          );
        })}
        {add('plain')}
      </nav>
      <JudgeView key={judge} {...{ rater, judge, definition, saved, list, allJobs }} />
      {dialog}
    </>
  );
}

export function JudgesScreen({ rater }: { rater: string }) {
  const { trajectories } = useStudy();
  return (
    <>
      <main className="judges">
        {trajectories === 0 ? <NoTrajectories /> : <Judges rater={rater} />}
      </main>
      <StatusBar>
        Every saved edit is a version, and every verdict names the version that gave it
      </StatusBar>
    </>
  );
}
