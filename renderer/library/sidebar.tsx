import { Plus } from 'lucide-react';
import { type FieldInfo, fieldId } from '../../core/query/fields.ts';
import { useStudy } from '../app/store.ts';
import { useKeys } from '../ui/use-keys.ts';
import { FacetFilter } from './facet.tsx';
import { openDialog, useLibrary } from './library-store.ts';
import { SavedViews } from './saved-views.tsx';
import { useFields, useListing } from './use-rows.ts';

import './sidebar.css';

const MORE = { name: 'Filter by…', run: () => openDialog('filter') };
const METADATA_LISTED = 6;
/** The first count of the tools in a larger study would hold up its launch. */
const TOOLS_OPEN_UP_TO = 20_000;

export function Sidebar({ rater }: { rater: string }) {
  const { rubric, runs, raters, judges, mode, trajectories } = useStudy();
  const listing = useListing(rater);
  const facets = useLibrary((state) => state.facets);
  const fields = useFields().filter(({ reveals }) => mode !== 'blind' || reveals.length === 0);
  useKeys({ f: MORE });

  const question = rubric.questions[0]?.id ?? '';
  const open = [
    raters.length + judges.length > 0 && fieldId.answer('finding', question),
    'progress',
    runs.length > 1 && 'run',
    'queue',
    trajectories <= TOOLS_OPEN_UP_TO && 'tool',
  ];
  const metadata = fields.filter(({ id }) => id.startsWith(fieldId.metadata('')));
  const ids = new Set([
    ...open,
    'tool',
    'tag',
    'others-tag',
    'review-queue',
    raters.length > 0 && fieldId.answer('reference', question),
    ...metadata.slice(0, METADATA_LISTED).map(({ id }) => id),
    ...Object.keys(facets),
    ...Object.keys(listing.query.where),
  ]);
  const listed = [...ids].flatMap((id): FieldInfo[] => fields.filter((field) => field.id === id));
  return (
    <aside className="library-sidebar" aria-label="Views and filters">
      <SavedViews rater={rater} />
      <h2 className="eyebrow">Filters</h2>
      {listed.map((field) => (
        <FacetFilter
          key={field.id}
          field={field}
          listing={listing}
          startsOpen={open.includes(field.id)}
        />
      ))}
      <button type="button" className="side-row muted" onClick={MORE.run}>
        <Plus /> {MORE.name}
      </button>
    </aside>
  );
}
