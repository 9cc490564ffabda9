import type { Params } from '../../core/contract/index.ts';
import { MODES, modeSchema } from '../../core/model/study.ts';
import { counted } from '../../core/util/plural.ts';
import { updateStudy } from '../app/actions.ts';
import { attempt, useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Choices } from '../ui/choices.tsx';
import { ExportsSection } from './exports-section.tsx';
import { ImportsSection } from './imports-section.tsx';
import { QueuesSection } from './queues-section.tsx';

const MODE_CHOICES = modeSchema.options.map((id) => ({ id, ...MODES[id] }));

function Tally({ title, rows }: { title: string; rows: [name: string, count: string][] }) {
  return (
    <section className="field">
      <span>{title}</span>
      {rows.length === 0 && <small>None yet.</small>}
      <dl className="tally">
        {rows.map(([name, count]) => (
          <div className="row" key={name}>
            <dt className="truncate spacer">{name}</dt>
            <dd className="muted">{count}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function OverviewTab() {
  const study = useStudy();
  const { data: runs = [] } = useCall('study.runs', { study: study.path });
  const update = (changes: Omit<Params<'study.update'>, 'study'>) =>
    attempt(() => updateStudy({ study: study.path, ...changes }));
  useActions(
    MODE_CHOICES.map(({ id, name }) => ({
      name: `Mode: ${name}`,
      run: () => update({ mode: id }),
    })),
  );
  const rename = (name: string) => name.trim() !== '' && name !== study.name && update({ name });
  return (
    <div className="study-columns">
      <div className="study-settings">
        <label className="field">
          <span>Study name</span>
          <input
            maxLength={120}
            defaultValue={study.name}
            onBlur={(event) => rename(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
          />
        </label>
        <Choices
          legend="What raters see"
          choices={MODE_CHOICES}
          chosen={study.mode}
          onChange={(mode) => update({ mode })}
        />
        <ExportsSection />
      </div>
      <div className="study-settings">
        <ImportsSection />
        <QueuesSection />
        <Tally
          title="Runs"
          rows={runs.map((run) => [run.name, counted(run.trajectories, 'trajectory')])}
        />
        <Tally
          title="Raters"
          rows={study.raters.map(({ name, labels, decisions, conflicts }) => [
            name,
            counted(labels, 'label') +
              (decisions > 0 ? `, ${counted(decisions, 'decision')}` : '') +
              (conflicts > 0 ? `, ${counted(conflicts, 'conflict')}` : ''),
          ])}
        />
        <Tally
          title="Judges"
          rows={study.judges.map((judge) => [judge.name, counted(judge.verdicts, 'verdict')])}
        />
      </div>
    </div>
  );
}
