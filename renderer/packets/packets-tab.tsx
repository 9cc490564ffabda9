import { useState } from 'react';
import type { PacketOverview } from '../../core/contract/packets.ts';
import { MODES, type Mode } from '../../core/model/study.ts';
import type { PacketSettings } from '../../core/packets/settings.ts';
import { attempt, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { ExchangeSection } from '../exchange/exchange-section.tsx';
import { NoTrajectories } from '../import/no-trajectories.tsx';
import { Choices } from '../ui/choices.tsx';
import { LoadFailure } from '../ui/empty-state.tsx';
import { MaskFields } from './mask-fields.tsx';
import { RaterPackets } from './rater-packets.tsx';
import './packets.css';

const MODE_DESCRIPTIONS: [Mode, string][] = [
  ['blind', 'The file holds no verdict at all.'],
  ['blind-then-reveal', 'Verdicts appear after each label. They are in the file from the start.'],
  ['side-by-side', 'Verdicts show at once. Such labels cannot validate the judges, and say so.'],
];

const MODE_CHOICES = MODE_DESCRIPTIONS.map(([id, description]) => ({
  id,
  name: MODES[id].name,
  description,
}));

function Packets({ overview }: { overview: PacketOverview }) {
  const { path: study } = useStudy();
  const [settings, setSettings] = useState(overview.settings);
  const change = (changes: Partial<PacketSettings>) =>
    attempt(async () => {
      const changed = { ...settings, ...changes };
      setSettings(changed);
      await call('packet.configure', { study, settings: changed }).catch((error) => {
        setSettings(settings);
        throw error;
      });
    });
  return (
    <div className="study-columns packets">
      <div className="study-settings">
        <RaterPackets rows={overview.rows} unplanned={overview.unplanned} />
        <ExchangeSection />
      </div>
      <div className="study-settings">
        <div className="field">
          <Choices
            legend="Judges’ verdicts"
            choices={MODE_CHOICES}
            chosen={settings.mode}
            onChange={(mode) => change({ mode })}
          />
          <small>No packet holds other raters’ labels, run names, scores or source records.</small>
        </div>
        <MaskFields settings={settings} onChange={change} />
      </div>
    </div>
  );
}

export function PacketsTab() {
  const { path: study, trajectories } = useStudy();
  const { data, error, refetch } = useCall('packet.overview', { study });
  if (trajectories === 0) return <NoTrajectories />;
  if (error) return <LoadFailure message={error.message} retry={refetch} />;
  return data ? <Packets overview={data} /> : null;
}
