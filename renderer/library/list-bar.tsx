import { Download, ListPlus, Tag, X } from 'lucide-react';
import { NO_CONDITIONS, withFilter } from '../../core/query/conditions.ts';
import type { FieldInfo } from '../../core/query/fields.ts';
import { isEverything } from '../../core/query/query.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { openDialog, relist, removeCell, updateList, useLibrary } from './library-store.ts';
import { countPicks, pickAll, pickNone } from './picks.ts';
import type { SelectionProps } from './selection-dialogs.tsx';
import { type LibraryListing, useFields, useListing } from './use-rows.ts';

export const CLEAR_FILTERS = {
  name: 'Clear the search and filters',
  run: () => relist({ query: NO_CONDITIONS }),
};

const ON_ROWS = [
  { key: 't', Icon: Tag, label: 'Tag', verb: 'Tag', dialog: 'tag' },
  { key: 'q', Icon: ListPlus, label: 'Make a queue', verb: 'Make a queue from', dialog: 'queue' },
  { key: 'e', Icon: Download, label: 'Export', verb: 'Export', dialog: 'export' },
] as const;

function FilterChip({ name, text, onRemove }: { name: string; text: string; onRemove(): void }) {
  return (
    <button
      type="button"
      className="condition"
      title={`Remove this filter. ${name}: ${text}`}
      onClick={onRemove}
    >
      <span className="truncate">
        <span className="muted">{name}:</span> {text}
      </span>
      <X />
    </button>
  );
}

function FieldChip({ field, listing }: { field: FieldInfo; listing: LibraryListing }) {
  const chosen = listing.query.where[field.id] ?? [];
  const params = { ...listing, sort: null, field: field.id, containing: '' };
  const values = useCall('library.facet', params, { keepPrevious: true }).data?.values ?? [];
  const names = values.filter(({ value }) => chosen.includes(value)).map(({ name }) => name);
  const remove = () => relist({ query: withFilter(listing.query, field.id, []) });
  return <FilterChip name={field.name} text={names.join(' or ')} onRemove={remove} />;
}

/** What the list is narrowed by, and what can be done with it or with the selected rows. */
export function ListBar({ rater, total, isOutdated }: SelectionProps & { isOutdated: boolean }) {
  const listing = useListing(rater);
  const conditions = useFields().filter(({ id }) => id in listing.query.where);
  const { cell } = listing.query;
  const picked = useLibrary((state) => countPicks(state.picks, total));
  const rows = picked > 0 ? 'the selected rows' : 'this list';
  const actions = ON_ROWS.map((each) => ({
    ...each,
    name: `${each.verb} ${rows}…`,
    run: () => openDialog(each.dialog),
  }));
  useKeys(total > 0 ? Object.fromEntries(actions.map((action) => [action.key, action])) : {});
  useActions([
    picked > 0 && { name: 'Select none', key: 'Escape', run: pickNone },
    isOutdated && { name: 'Update the list', run: updateList },
    !isEverything(listing.query) && CLEAR_FILTERS,
  ]);

  return (
    <div className="list-bar row" data-selecting={picked > 0}>
      <strong role="status">
        {picked > 0
          ? `${picked.toLocaleString('en')} selected`
          : `${total.toLocaleString('en')} listed`}
      </strong>
      {picked > 0 && picked < total && (
        <button type="button" className="link" onClick={pickAll}>
          Select all {total.toLocaleString('en')}
        </button>
      )}
      {isOutdated && (
        <button type="button" className="link" onClick={updateList}>
          The list has changed. Update it
        </button>
      )}
      <div className="conditions spacer">
        {cell && <FilterChip name="Report" text={cell.title} onRemove={removeCell} />}
        {conditions.map((field) => (
          <FieldChip key={field.id} field={field} listing={listing} />
        ))}
      </div>
      {actions.map(({ key, Icon, label, name, run }) => (
        <Button
          key={key}
          look="quiet"
          title={name}
          shortcut={key.toUpperCase()}
          disabled={total === 0}
          onClick={run}
        >
          <Icon /> {label}
        </Button>
      ))}
    </div>
  );
}
