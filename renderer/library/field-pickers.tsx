import { useState } from 'react';
import type { FieldInfo } from '../../core/query/fields.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { type Choice, Picker } from '../palette/picker.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { setFacetOpen } from './facet.tsx';
import { openDialog, sortBy, toggleValue, useLibrary, withField } from './library-store.ts';
import { useColumnIds, useFields, useListing } from './use-rows.ts';

const close = () => openDialog(null);

function useUsableFields(): FieldInfo[] {
  const { mode } = useStudy();
  return useFields().filter(({ reveals }) => mode !== 'blind' || reveals.length === 0);
}

function choiceOf(field: FieldInfo, run: () => void): Choice {
  const { name, group } = field;
  return { name: name.replace(`${group}: `, ''), group, run };
}

export function ColumnPicker({ rater }: { rater: string }) {
  const chosen = useColumnIds(rater);
  const choices = useUsableFields().map((field) => {
    const isTicked = chosen.includes(field.id);
    const columns = isTicked ? chosen.filter((id) => id !== field.id) : [...chosen, field.id];
    const run = () => columns.length > 0 && useLibrary.setState({ columns });
    return { ...choiceOf(field, run), isTicked };
  });
  const reset = {
    group: 'Start over',
    name: 'Default columns',
    run: () => useLibrary.setState({ columns: null }),
  };
  return <Picker title="Show or hide columns" choices={[...choices, reset]} onClose={close} />;
}

export function SortPicker() {
  const sort = useLibrary((state) => state.sort);
  const again = sort?.descending ? 'descending; choose to unsort' : 'ascending; choose to reverse';
  const choices = useUsableFields().map((field) => ({
    ...choiceOf(field, () => sortBy(field)),
    detail: sort?.field === field.id ? again : undefined,
  }));
  return <Picker title="Sort by" choices={choices} onClose={close} />;
}

function ValuePicker({ rater, field }: { rater: string; field: FieldInfo }) {
  const listing = useListing(rater);
  const [typed, setTyped] = useState('');
  const { data } = useCall(
    'library.facet',
    { ...listing, sort: null, field: field.id, containing: useSettled(typed) },
    { keepPrevious: true },
  );
  const values = (data?.values ?? [])
    .filter(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase()))
    .map(({ value, name, count }) => ({
      group: field.name,
      name,
      detail: count.toLocaleString('en'),
      isTicked: listing.query.where[field.id]?.includes(value) ?? false,
      run: () => toggleValue(field.id, value),
    }));
  return (
    <Picker title="Choose values" choices={[]} extras={values} onType={setTyped} onClose={close} />
  );
}

/** First a field, then its values. */
export function FilterPicker({ rater }: { rater: string }) {
  const fields = useUsableFields().filter(({ isFacet }) => isFacet);
  const filtering = useLibrary((state) => state.filtering);
  const field = fields.find(({ id }) => id === filtering);
  if (field) return <ValuePicker rater={rater} field={field} />;
  const choices = fields.map((each) =>
    choiceOf(each, () =>
      withField(each, () => {
        setFacetOpen(each, true);
        useLibrary.setState({ dialog: 'filter', filtering: each.id });
      }),
    ),
  );
  return <Picker title="Filter by" choices={choices} onClose={close} />;
}
