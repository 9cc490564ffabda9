import { EyeOff } from 'lucide-react';
import type { FieldInfo, LibraryRow, Snippet } from '../../core/contract/library.ts';
import { Pill } from '../ui/pill.tsx';

function Match({ snippet: { step, before, match, after } }: { snippet: Snippet }) {
  return (
    <td title={before + match + after}>
      <span className="match-place muted">{step === null ? 'System' : `Step ${step}`}</span>
      <bdi>
        {before}
        <mark>{match}</mark>
        {after}
      </bdi>
    </td>
  );
}

export function Cell({ row, field }: { row: LibraryRow; field: FieldInfo }) {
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
  return (
    <td data-look={field.look} className={field.id === 'run' ? 'muted' : undefined} title={text}>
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
}
