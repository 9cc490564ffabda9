import { useState } from 'react';
import type { PacketOverview, PacketRow } from '../../core/contract/packets.ts';
import { remarksOnProgress } from '../../core/sampling/progress.ts';
import { counted } from '../../core/util/plural.ts';
import { command } from '../app/commands.ts';
import { raterNamed } from '../app/rater-name.ts';
import { useStudy } from '../app/store.ts';
import { useActions } from '../palette/use-actions.ts';
import { showStudyTab } from '../study/study-tabs.ts';
import { Button } from '../ui/button.tsx';
import { moment } from '../ui/moment.ts';
import { Pill } from '../ui/pill.tsx';
import { useBusy } from '../ui/use-busy.ts';
import { previewPacket, saveAllPackets, savePacket } from './actions.ts';

/** One piece of long work at a time. */
function usePacking() {
  const { path: study } = useStudy();
  const [isBusy, run] = useBusy();
  return {
    isBusy,
    preview: (rater: string) => run(() => previewPacket(study, rater)),
    save: (rater: string) => run(() => savePacket(study, rater)),
    saveAll: (raters: string[]) => run(() => saveAllPackets(study, raters)),
  };
}

type Packing = ReturnType<typeof usePacking>;

function Row({ row, packing }: { row: PacketRow; packing: Packing }) {
  const { rater, turns, labelled, hasLeft, packedAt, mergedAt, isOutOfDate } = row;
  const needsPacket = isOutOfDate && turns > 0;
  return (
    <li className="packet-row">
      <p>
        <bdi>
          <strong>{rater}</strong>
        </bdi>{' '}
        <span className="muted">
          {'· '}
          {turns === 0
            ? 'in no plan'
            : `${labelled.toLocaleString('en')} of ${turns.toLocaleString('en')} labels are here`}
        </span>{' '}
        {hasLeft && <Pill>Left</Pill>}
        {needsPacket && <Pill tone="warning">Needs a new packet</Pill>}
        <small className="muted">
          {remarksOnProgress(row).map((remark) => `${remark} · `)}
          {packedAt ? `Packet saved ${moment(packedAt)}` : 'No packet yet'}
          {needsPacket &&
            ', before a change to the rubric, their part, a practice answer or these settings'}
          {mergedAt && ` · Merged ${moment(mergedAt)}`}
        </small>
      </p>
      {turns > 0 && (
        <div className="row">
          <Button aria-label={`Preview as ${rater}`} onClick={() => packing.preview(rater)}>
            Preview
          </Button>
          <Button aria-label={`Save packet for ${rater}`} onClick={() => packing.save(rater)}>
            Save packet…
          </Button>
        </div>
      )}
    </li>
  );
}

function NewRater({
  queue,
  packing,
}: {
  queue: { name: string; turns: number };
  packing: Packing;
}) {
  const [typed, setTyped] = useState('');
  const { name: rater } = raterNamed(typed, useStudy().raters);
  return (
    <form
      className="field"
      onSubmit={(event) => {
        event.preventDefault();
        void packing.save(rater);
      }}
    >
      <small>
        With no plan, a packet holds all of “{queue.name}” ({counted(queue.turns, 'trajectory')}).
        To share out a sample,{' '}
        <button type="button" className="link" onClick={() => showStudyTab('plan')}>
          make a plan
        </button>{' '}
        first.
      </small>
      <div className="row">
        <input
          className="spacer"
          aria-label="Rater’s name"
          placeholder="Rater’s name"
          dir="auto"
          maxLength={80}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button disabled={rater === ''} onClick={() => packing.preview(rater)}>
          Preview
        </Button>
        <Button type="submit" disabled={rater === ''}>
          Save packet…
        </Button>
      </div>
    </form>
  );
}

export function RaterPackets({ rows, unplanned }: Omit<PacketOverview, 'settings'>) {
  const packing = usePacking();
  const raters = rows
    .filter(({ turns, hasLeft }) => turns > 0 && !hasLeft)
    .map(({ rater }) => rater);
  const canSaveAll = raters.length > 1;
  useActions([
    canSaveAll && { name: 'Save all packets…', run: () => packing.saveAll(raters) },
    ...raters.flatMap((rater) => [
      { name: `Save packet for ${rater}…`, run: () => packing.save(rater) },
      { name: `Preview as ${rater}`, run: () => packing.preview(rater) },
    ]),
  ]);
  return (
    <>
      <section className="field" aria-label="Packets" aria-busy={packing.isBusy}>
        <span>Send packets</span>
        <small>
          A packet is one file with one rater’s part and the guidelines. A new one keeps the work
          that they have done.
        </small>
        {rows.length > 0 && (
          <ul className="tally">
            {rows.map((row) => (
              <Row key={row.rater} row={row} packing={packing} />
            ))}
          </ul>
        )}
        {unplanned && <NewRater queue={unplanned} packing={packing} />}
        <div className="row">
          {canSaveAll && (
            <Button look="primary" onClick={() => packing.saveAll(raters)}>
              Save all packets…
            </Button>
          )}
          <span className="muted" role="status">
            {packing.isBusy && 'Packing…'}
          </span>
        </div>
      </section>
      <section className="field" aria-label="Merge">
        <span>Merge what comes back</span>
        <small>
          Drop return files or whole packets on this window, in any order. You see what is new
          before anything changes.
        </small>
        <p>
          <Button onClick={command('merge-returns')}>Merge labels…</Button>
        </p>
      </section>
    </>
  );
}
