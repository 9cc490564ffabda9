import { useState } from 'react';
import { describeImport } from '../../core/import/describe.ts';
import type { Rejection } from '../../core/import/entries.ts';
import type { ImportEnding } from '../../core/import/follow.ts';
import { counted } from '../../core/plural.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { fileName } from './file-name.ts';

const LISTED_AT_ONCE = 200;

function Places({ places }: { places: (Omit<Rejection, 'location'> & { location?: string })[] }) {
  const [listed, setListed] = useState(LISTED_AT_ONCE);
  return (
    <ul className="places">
      {places.slice(0, listed).map(({ file, location, reason }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one place can have two faults
        <li key={index}>
          <strong title={file}>{[fileName(file), location].filter(Boolean).join(', ')}</strong>
          <span>{reason}</span>
        </li>
      ))}
      {places.length > listed && (
        <li>
          <Button onClick={() => setListed(listed + LISTED_AT_ONCE)}>Show more</Button>
        </li>
      )}
    </ul>
  );
}

export function ImportResult({ ending }: { ending: ImportEnding }) {
  const { formats, rejected, skipped } = ending.summary;
  const [headline, ...notes] = describeImport(ending.summary);
  return (
    <>
      {ending.state === 'failed' && (
        <Banner tone="danger">The import stopped. {ending.error.message}</Banner>
      )}
      {ending.state === 'cancelled' && (
        <Banner>The import was cancelled. Importing the same files again will add the rest.</Banner>
      )}
      <div role="status">
        <h3>{headline}</h3>
        {formats.length > 0 && <p className="muted">Read as {formats.join(', ')}.</p>}
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </div>
      {rejected.length > 0 && <Places places={rejected} />}
      {skipped.length > 0 && (
        <details open={formats.length === 0}>
          <summary>Skipped {counted(skipped.length, 'other file')}</summary>
          <Places places={skipped} />
        </details>
      )}
    </>
  );
}
