import { Play } from 'lucide-react';
import { useState } from 'react';
import type { Result } from '../../core/contract/index.ts';
import type { ListedJudge } from '../../core/contract/judges.ts';
import type { JudgeDefinition } from '../../core/judges/definition.ts';
import type { JudgeJob } from '../../core/judges/job.ts';
import { canonicalJson } from '../../core/util/json.ts';
import { attempt, useStudy } from '../app/store.ts';
import { call, reread } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Pill } from '../ui/pill.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { DefinitionEditor } from './editors.tsx';
import { describeKey, HostDialog } from './host-dialog.tsx';
import { Inspector } from './inspector.tsx';
import { JobStrip } from './job-strip.tsx';
import { setJudgeDraft, useJudgeEditor } from './judges-store.ts';
import { Results } from './results.tsx';
import { RunDialog, type RunMode } from './run-dialog.tsx';
import { useCheck } from './use-check.ts';

const TABS = [
  { id: 'write', name: 'Write' },
  { id: 'results', name: 'Results' },
] as const;

interface JudgeViewProps {
  rater: string;
  judge: string;
  /** The draft if there is one, and otherwise the saved version's. */
  definition: JudgeDefinition;
  saved: ListedJudge | undefined;
  list: Result<'judge.list'>;
  allJobs: JudgeJob[];
}

export function JudgeView({ rater, judge, definition, saved, list, allJobs }: JudgeViewProps) {
  const { path: study } = useStudy();
  const { tab } = useJudgeEditor();
  const [running, setRunning] = useState<RunMode | null>(null);
  const [openHost, setOpenHost] = useState<string | null>(null);
  const { valid, check, faults } = useCheck(definition);
  const versions = list.versions.filter((each) => each.judge === judge);
  const jobs = allJobs.filter((each) => each.judge === judge);
  const job = jobs.find(({ version }) => version === saved?.version);
  const isEdited = definition !== saved?.definition;
  const host = check?.hosts.find(({ origin }) => origin === openHost);

  function edit(next: JudgeDefinition) {
    setJudgeDraft(judge, canonicalJson(next) === canonicalJson(saved?.definition) ? null : next);
  }

  /** Also before running an unedited version, in case its questions have been reworded since. */
  async function save() {
    if (!valid) return;
    const { version } = await call('judge.save', { study, judge, definition: valid });
    await reread('judge.list');
    useJudgeEditor.setState({ version });
    setJudgeDraft(judge, null);
  }

  return (
    <section className="judge-view" aria-label={judge}>
      <header className="row">
        <h2 className="truncate">{judge}</h2>
        {saved && (
          <select
            aria-label="Version"
            disabled={isEdited}
            value={saved.version}
            onChange={({ target }) => useJudgeEditor.setState({ version: target.value })}
          >
            {versions.map(({ version }) => (
              <option key={version} value={version}>
                Version {version}
              </option>
            ))}
          </select>
        )}
        {saved && (
          <Tabs
            label="Judge"
            tabs={TABS}
            current={tab}
            onChange={(tab) => useJudgeEditor.setState({ tab })}
          />
        )}
        <span className="spacer" />
        {isEdited && (
          <>
            <Pill tone="warning">Not saved</Pill>
            <Button look="quiet" onClick={() => setJudgeDraft(judge, null)}>
              Discard
            </Button>
            <Button disabled={!valid} onClick={() => attempt(save)}>
              Save as a version
            </Button>
          </>
        )}
        <Button
          look="primary"
          disabled={!valid || (!isEdited && job?.state === 'running')}
          onClick={() => attempt(() => save().then(() => setRunning('start')))}
        >
          <Play /> {isEdited ? 'Save and run…' : 'Run…'}
        </Button>
      </header>
      {versions.map((each) => {
        const own = jobs.find(({ version }) => version === each.version);
        const onRun = each === saved ? setRunning : undefined;
        const isShown = own && (onRun || own.state === 'running');
        return isShown && <JobStrip key={own.id} job={own} saved={each} onRun={onRun} />;
      })}
      {saved && tab === 'results' ? (
        <Results
          key={saved.version}
          rater={rater}
          saved={saved}
          versions={versions}
          split={list.split}
        />
      ) : (
        <div className="judge-write">
          <div className="judge-editor">
            <DefinitionEditor kind={definition.kind} definition={definition} onChange={edit} />
            {faults.length > 0 && (
              <Banner tone="warning">Before it can run: {faults.join(' ')}</Banner>
            )}
            {check && check.warnings.length > 0 && <Banner>{check.warnings.join(' ')}</Banner>}
            {check?.hosts.map((each) => (
              <p key={each.origin} className="muted">
                {each.allowed
                  ? `Sends to ${each.origin}, with ${describeKey(each)}. `
                  : `Nothing goes to ${each.origin} until you allow it. `}
                <button type="button" className="link" onClick={() => setOpenHost(each.origin)}>
                  Host and key…
                </button>
              </p>
            ))}
          </div>
          <Inspector rater={rater} kind={definition.kind} definition={valid} check={check} />
        </div>
      )}
      {host && <HostDialog host={host} onClose={() => setOpenHost(null)} />}
      {running && saved && (
        <RunDialog
          saved={saved}
          mode={running}
          job={job ?? jobs.at(-1)}
          isSplit={list.split !== null}
          onClose={() => setRunning(null)}
        />
      )}
    </section>
  );
}
