import { ChevronDown, ChevronRight, EyeOff, Square, SquareCheck } from 'lucide-react';
import { useState } from 'react';
import type { FieldInfo } from '../../core/query/fields.ts';
import { useCall } from '../client.ts';
import { LongName } from '../ui/long-name.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { toggleValue, useLibrary, withField } from './library-store.ts';
import type { LibraryListing } from './use-rows.ts';

const FIRST_FEW = 7;

interface FacetProps {
  field: FieldInfo;
  listing: LibraryListing;
}

function Values({ field, listing }: FacetProps) {
  const [isLong, setLong] = useState(false);
  const [typed, setTyped] = useState('');
  const { data, error, isPlaceholderData } = useCall(
    'library.facet',
    { ...listing, sort: null, field: field.id, containing: useSettled(typed) },
    { keepPrevious: true },
  );
  if (error) return <p role="alert">{error.message}</p>;
  if (!data) return <p aria-busy>Counting…</p>;

  const chosen = listing.query.where[field.id] ?? [];
  const isEmpty = chosen.length === 0 && data.values.every(({ value }) => value === null);
  const values = isEmpty
    ? []
    : data.values.filter(
        ({ value }, index) => isLong || index < FIRST_FEW || chosen.includes(value),
      );
  const more = isEmpty ? 0 : data.values.length - values.length + data.omitted;
  return (
    <div aria-busy={isPlaceholderData}>
      {isLong && (
        <input
          type="search"
          aria-label={`Find in ${field.name}`}
          placeholder="Find"
          // biome-ignore lint/a11y/noAutofocus: it replaces the button that had the focus
          autoFocus
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      {isEmpty && <p>None in this list</p>}
      {values.map(({ value, name, count }) => (
        <button
          key={JSON.stringify(value)}
          type="button"
          className="side-row"
          title={name}
          aria-pressed={chosen.includes(value)}
          onClick={() => toggleValue(field.id, value)}
        >
          {chosen.includes(value) ? <SquareCheck /> : <Square />}
          <span className={value === null ? 'truncate spacer muted' : 'truncate spacer'}>
            <LongName text={name} />
          </span>
          <span className="count">{count.toLocaleString('en')}</span>
        </button>
      ))}
      {more > 0 && isLong && <p>{more.toLocaleString('en')} rarer ones. Type to find them.</p>}
      {more > 0 && !isLong && (
        <button type="button" className="side-row more" onClick={() => setLong(true)}>
          {more.toLocaleString('en')} more
        </button>
      )}
    </div>
  );
}

export function setFacetOpen(field: FieldInfo, isOpen: boolean): void {
  withField(field, () =>
    useLibrary.setState(({ facets }) => ({ facets: { ...facets, [field.id]: isOpen } })),
  );
}

/** One field's values, counted, to filter by. */
export function FacetFilter({ field, listing, startsOpen }: FacetProps & { startsOpen: boolean }) {
  const isLocked = useLibrary((state) => field.reveals.length > 0 && !state.reveal);
  const isWanted = useLibrary((state) => state.facets[field.id]);
  const isOpen = !isLocked && (isWanted ?? (startsOpen || field.id in listing.query.where));
  return (
    <section className="facet" aria-label={field.name} data-field={field.id}>
      <button
        type="button"
        className="side-row facet-name"
        title={field.name}
        aria-expanded={isOpen}
        onClick={() => setFacetOpen(field, !isOpen)}
      >
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <span className="truncate spacer">{field.name}</span>
        {isLocked && <EyeOff role="img" aria-label="Withheld" />}
      </button>
      {isOpen && <Values field={field} listing={listing} />}
    </section>
  );
}
