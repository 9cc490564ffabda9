import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ExchangedFile } from '../../core/contract/exchange.ts';
import { describeExchanged } from '../../core/exchange/describe.ts';
import { useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { host } from '../host/index.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { moment } from '../ui/moment.ts';
import './exchange.css';

const PURPOSE = {
  lead: 'Raters who choose the same network drive or synced folder send their labels through it, and this study merges them while it is open. Raters could read each other’s files there, so you can share a folder inside it with each one instead.',
  rater:
    'If your lead gave you a network drive or synced folder, choose it once. Your labels then go there by themselves as you work.',
};

/** A browser cannot choose a folder on the machine that serves it, so there the path is typed. */
function FolderField({ onUse }: { onUse: (folder: string) => void }) {
  const [path, setPath] = useState('');
  const use = () => path.trim() !== '' && onUse(path);
  return (
    <div className="row">
      <input
        aria-label="Path of the shared folder"
        placeholder="Its path on the machine that runs Concord"
        value={path}
        onChange={({ target }) => setPath(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          use();
        }}
      />
      <Button onClick={use}>Use it</Button>
    </div>
  );
}

function Files({ files }: { files: ExchangedFile[] }) {
  if (files.length === 0) return <small>No labels have arrived yet.</small>;
  return (
    <ul className="tally">
      {files.map((file) => (
        <li className="row" key={file.name}>
          <p className="spacer" title={file.name}>
            <bdi>{file.rater ?? file.name}</bdi>
            <small>{describeExchanged(file)}</small>
          </p>
          <span className="muted">{moment(file.changedAt)}</span>
        </li>
      ))}
    </ul>
  );
}

export function ExchangeSection() {
  const { path: study, packetFor } = useStudy();
  const { folder, lastRound } = useCall('exchange.watch', { study }).data ?? {};
  const change = useMutation({
    mutationFn: (to: string | null) => call('exchange.set', { study, folder: to }),
  });
  const choose = async () => {
    const chosen = await host.chooseFolder('Shared Folder');
    if (chosen !== null) change.mutate(chosen);
  };
  // A failure comes back as `lastRound`.
  const exchangeNow = () => void call('exchange.run', { study }).catch(() => {});
  const stop = () => change.mutate(null);
  useActions([
    host.kind === 'desktop' && { name: 'Choose a shared folder…', run: choose },
    folder ? { name: 'Exchange with the shared folder now', run: exchangeNow } : null,
    folder ? { name: 'Stop using the shared folder', run: stop } : null,
  ]);
  const error = change.error ?? (lastRound?.ok === false ? lastRound.error : null);

  return (
    <section className="field exchange" aria-label="Shared folder">
      <span>Shared folder (optional)</span>
      {folder ? (
        <div className="row">
          <span className="truncate spacer" title={folder}>
            {folder}
          </span>
          <Button onClick={exchangeNow}>{packetFor === null ? 'Look now' : 'Send now'}</Button>
          <Button onClick={stop}>Stop</Button>
        </div>
      ) : (
        <>
          <small>{PURPOSE[packetFor === null ? 'lead' : 'rater']}</small>
          {host.kind === 'desktop' ? (
            <p>
              <Button onClick={choose}>Choose a shared folder…</Button>
            </p>
          ) : (
            <FolderField onUse={change.mutate} />
          )}
        </>
      )}
      {error && <Banner tone="danger">{error.message}</Banner>}
      {!error && lastRound?.ok && <Files files={lastRound.value.files} />}
    </section>
  );
}
