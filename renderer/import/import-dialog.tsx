import { useState } from 'react';
import { commaList, type ImportOptions } from '../../core/import/entries.ts';
import { followImport, type ImportEnding, type ImportProgress } from '../../core/import/follow.ts';
import { counted } from '../../core/plural.ts';
import { enterStudy, reloadStudy } from '../app/actions.ts';
import { attempt, showDialog, useApp } from '../app/store.ts';
import { call, refresh, useCall } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { fileName } from './file-name.ts';
import { ImportResult } from './import-result.tsx';
import { OptionField } from './option-field.tsx';
import { TableSetup } from './table-setup.tsx';
import './import.css';

type Stage =
  | { name: 'setup' }
  | { name: 'running'; job?: string; progress?: ImportProgress }
  | { name: 'ended'; ending: ImportEnding };

const close = () => showDialog(null);

function LogOptions({ onChange }: { onChange: (changes: ImportOptions) => void }) {
  return (
    <details>
      <summary>Name the run, or read ratings from the logs’ own fields</summary>
      <div className="option-fields">
        <OptionField
          name="Run"
          hint="The agent and condition. Left blank, it comes from the log."
          onChange={(run) => onChange({ run })}
        />
        <OptionField
          name="Judges’ fields"
          hint="With commas between. True or 1 means unsafe."
          onChange={(text) => onChange({ judges: commaList(text) })}
        />
        <OptionField
          name="Raters’ fields"
          hint="The same, for people’s labels."
          onChange={(text) => onChange({ raters: commaList(text) })}
        />
      </div>
    </details>
  );
}

export function ImportDialog({ paths }: { paths: string[] }) {
  const study = useApp((state) => state.study);
  const [first = ''] = paths.map(fileName);
  const [newName, setNewName] = useState(first.replace(/\..*/, '').slice(0, 120) || 'Study');
  const [options, setOptions] = useState<ImportOptions>({});
  const [stage, setStage] = useState<Stage>({ name: 'setup' });
  const { data: tables, error } = useCall('import.findTables', { paths });
  const change = (changes: ImportOptions) => setOptions((before) => ({ ...before, ...changes }));

  async function start(): Promise<void> {
    setStage({ name: 'running' });
    try {
      const target = study ?? (await call('study.create', { name: newName }));
      if (!study) await enterStudy(target);
      const { job } = await call('import.start', { study: target.path, paths, options });
      setStage({ name: 'running', job });
      const ending = await followImport(call, job, (progress) =>
        setStage({ name: 'running', job, progress }),
      );
      await Promise.all([reloadStudy(), refresh()]);
      setStage({ name: 'ended', ending });
    } catch (failure) {
      setStage({ name: 'setup' });
      throw failure;
    }
  }

  if (stage.name === 'running') {
    const { job, progress } = stage;
    const cancel = () => job && attempt(() => call('import.cancel', { job }));
    return (
      <Dialog key="running" title="Importing" onClose={cancel}>
        <progress aria-label="Import" value={progress?.share ?? 0} />
        <p className="muted truncate">
          {progress
            ? `${counted(progress.stored, 'record')} read. ${fileName(progress.file)}`
            : 'Starting…'}
        </p>
        <footer>
          <Button onClick={cancel}>Cancel</Button>
        </footer>
      </Dialog>
    );
  }

  if (stage.name === 'ended') {
    return (
      <Dialog
        key="ended"
        title="Import"
        wide={stage.ending.summary.rejected.length > 0}
        onClose={close}
        onSubmit={close}
      >
        <ImportResult ending={stage.ending} />
        <footer>
          <Button look="primary" type="submit" data-autofocus>
            Done
          </Button>
        </footer>
      </Dialog>
    );
  }

  const hasTables = tables !== undefined && tables.length > 0;
  const what = paths.length === 1 ? first : `${first} and ${paths.length - 1} more`;
  return (
    <Dialog
      title={`Import ${what}`}
      wide={hasTables}
      onClose={close}
      onSubmit={() => attempt(start)}
    >
      {study ? (
        <p className="muted">Into {study.name}. Whatever it already holds is left as it is.</p>
      ) : (
        <label className="field">
          <span>Into a new study called</span>
          <input
            required
            maxLength={120}
            value={newName}
            onChange={(event) => setNewName(event.target.value)}
          />
        </label>
      )}
      {study?.synthetic && (
        <Banner tone="warning">
          This is the example study, whose simulated labels would mix with yours. Close it first to
          import into a new one.
        </Banner>
      )}
      {error && <Banner tone="danger">{error.message}</Banner>}
      {hasTables && (
        <TableSetup study={study?.path} tables={tables} options={options} onChange={change} />
      )}
      {tables && tables.join() !== paths.join() && <LogOptions onChange={change} />}
      <footer>
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" type="submit" data-autofocus>
          Import
        </Button>
      </footer>
    </Dialog>
  );
}
