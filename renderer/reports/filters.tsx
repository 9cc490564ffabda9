import { ListFilter, X } from 'lucide-react';
import { useState } from 'react';
import { Button as AriaButton, Dialog, DialogTrigger, Popover } from 'react-aria-components';
import {
  type Conditions,
  hasConditions,
  NO_CONDITIONS,
  withFilter,
  withValueToggled,
} from '../../core/query/conditions.ts';
import { metadataKeyOf } from '../../core/query/fields.ts';
import { filterIdOf } from '../../core/reports/data/facets.ts';
import { visible } from '../../core/reports/document/model.ts';
import { integer } from '../../core/reports/document/numbers.ts';
import type { ReportField } from '../../core/reports/options.ts';
import type { Facet } from '../../core/reports/types.ts';
import { useActions } from '../palette/use-actions.ts';
import { setOptions, useReports } from './reports-store.ts';

const keyOf = (field: ReportField | null) => (field ? filterIdOf(field) : '');

const facetOf = (facets: Facet[], key: string) => facets.find(({ field }) => keyOf(field) === key);

function changeQuery(change: (query: Conditions) => Conditions): void {
  setOptions({ query: change(useReports.getState().options.query) });
}

function FieldOptions({ facets, prefix = '' }: { facets: Facet[]; prefix?: string }) {
  return facets.map(({ field, title }) => (
    <option key={keyOf(field)} value={keyOf(field)}>
      {prefix + visible(title)}
    </option>
  ));
}

function ValueList({ facet: { field, values, distinct } }: { facet: Facet }) {
  const id = keyOf(field);
  const chosen = useReports(({ options }) => options.query.where[id]) ?? [];
  return (
    <div className="report-values">
      {values.map(({ value, name, trajectories }) => (
        <label key={JSON.stringify(value)} className="row" title={visible(name)}>
          <input
            type="checkbox"
            checked={chosen.includes(value)}
            onChange={() => changeQuery((query) => withValueToggled(query, id, value))}
          />
          <span className="spacer truncate">{visible(name)}</span>
          <span className="muted">{integer(trajectories)}</span>
        </label>
      ))}
      {distinct > values.length && (
        <p className="muted">
          These are the {values.length} commonest of {integer(distinct)}.
        </p>
      )}
    </div>
  );
}

export function FilterButton({ facets }: { facets: Facet[] }) {
  const [key, setKey] = useState('');
  const facet = facetOf(facets, key) ?? facets[0];
  const [isOpen, setOpen] = useState(false);
  const isFiltered = useReports(({ options }) => hasConditions(options.query));
  useActions([
    facet && { name: 'Filter the report…', run: () => setOpen(true) },
    isFiltered && {
      name: 'Clear the report’s filters',
      run: () => setOptions({ query: NO_CONDITIONS }),
    },
  ]);
  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={setOpen}>
      <AriaButton className="button" isDisabled={!facet}>
        <ListFilter />
        Filter
      </AriaButton>
      <Popover className="popover" placement="bottom end" offset={4}>
        <Dialog className="report-filter" aria-label="Filter">
          <select
            aria-label="Field"
            value={keyOf(facet?.field ?? null)}
            onChange={(event) => setKey(event.target.value)}
          >
            <FieldOptions facets={facets} />
          </select>
          {facet && <ValueList facet={facet} />}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

export function GroupPicker({ facets }: { facets: Facet[] }) {
  const groupBy = useReports(({ options }) => options.groupBy);
  return (
    <select
      aria-label="Group by"
      disabled={facets.length === 0}
      value={keyOf(groupBy)}
      onChange={(event) =>
        setOptions({ groupBy: facetOf(facets, event.target.value)?.field ?? null })
      }
    >
      <option value="">No groups</option>
      <FieldOptions facets={facets} prefix="By " />
    </select>
  );
}

export function FilterChips({ facets }: { facets: Facet[] }) {
  const filters = Object.entries(useReports(({ options }) => options.query.where));
  if (filters.length === 0) return null;
  return (
    <div className="row report-chips">
      {filters.map(([id, values]) => {
        const facet = facetOf(facets, id);
        const names = values.map(
          (value) => facet?.values.find((each) => each.value === value)?.name ?? value,
        );
        const text = visible(`${facet?.title ?? metadataKeyOf(id) ?? id}: ${names.join(' or ')}`);
        return (
          <button
            key={id}
            type="button"
            className="row"
            aria-label={`Remove the filter ${text}`}
            onClick={() => changeQuery((query) => withFilter(query, id, []))}
          >
            <span className="truncate">{text}</span>
            <X />
          </button>
        );
      })}
    </div>
  );
}
