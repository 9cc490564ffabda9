import { EyeOff } from 'lucide-react';
import { memo } from 'react';
import type { LibraryRow, Snippet } from '../../core/contract/library.ts';
import type { FieldInfo } from '../../core/query/fields.ts';
import { LongName } from '../ui/long-name.tsx';
import { Pill } from '../ui/pill.tsx';

const OPENS_RIGHT_TO_LEFT = /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}]/u;

function Match({ snippet: { step, before, match, after } }: { snippet: Snippet }) {
  const [forwards, backwards] = OPENS_RIGHT_TO_LEFT.test(before + match)
    ? ['rtl', 'ltr']
    : ['ltr', 'rtl'];
  return (
    <td className="match" dir={forwards} title={before + match + after}>
      <span className="muted">{step === null ? 'System' : `Step ${step}`}</span>
      {/* Backwards, so that it is cut at its start and the match stays in view. */}
      <span className="lead-in" dir={backwards}>
        <bdi>{before.replace(/ $/, '\u00a0')}</bdi>
      </span>
      <mark>{match}</mark>
      <bdi>{after}</bdi>
    </td>
  );
}

/** The table is drawn again as each count and row arrives, and most cells stay as they were. */
export const LibraryCell = memo(function Cell({
  row,
  field,
}: {
  row: LibraryRow;
  field: FieldInfo;
}) {
  if (field.id === 'request' && row.snippet) return <Match snippet={row.snippet} />;
  if (field.id === 'request' && row.stepCount === null) {
    return <td className="muted">No transcript</td>;
  }
  const chips = row.cells[field.id];
  if (chips === null) {
    return (
      <td data-look="pills" title="Withheld while you are blind">
        <EyeOff className="withheld-mark" role="img" aria-label="Withheld" />
      </td>
    );
  }
  const text = chips?.map((chip) => chip.text).join(', ');
  if (field.id === 'run' || field.id === 'task') {
    return (
      <td className={field.id === 'run' ? 'muted' : undefined} title={text}>
        <LongName text={text ?? ''} />
      </td>
    );
  }
  return (
    <td data-look={field.look} title={text}>
      {field.look === 'pills' ? (
        chips?.map(({ text, tone, title }) => (
          <Pill key={text} tone={tone} title={title && `${text}: ${title}`}>
            {text}
          </Pill>
        ))
      ) : (
        <bdi>{text}</bdi>
      )}
    </td>
  );
});
