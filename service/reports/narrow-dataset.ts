import { SPLIT_FIELD } from '../../core/judges/split.ts';
import { type Conditions, hasConditions } from '../../core/query/conditions.ts';
import { metadataKeyOf } from '../../core/query/fields.ts';
import type { Dataset } from '../../core/reports/dataset.ts';
import type { ResolvedOptions } from '../../core/reports/options.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { listQueueOrigins } from '../../db/labels/queues.ts';
import { lacksTranscripts, readListedItems } from '../../db/library/library.ts';
import { catalogOf } from '../query/catalog.ts';
import { type Criterion, ResolvedQuery } from '../query/resolve.ts';
import type { StudyTask } from '../runtime/task.ts';

const FROM_TRANSCRIPTS = ['search', 'request', 'tool'];

/** A report applies this filter itself, since it chooses labels as well as items. */
const choosesItems = ({ id }: Criterion) => id !== 'queue';

function refuseIfMisleading({ id, name, isFromLog }: Criterion, { db }: StudyTask): void {
  if (!isFromLog) {
    throw new ConcordError(
      'invalid-request',
      `A report cannot be filtered by “${name}”. That depends on labels, verdicts or someone’s choice, so it would bias every figure: among a judge’s misses, its recall is always 0. Filter by what the logs hold, or list these trajectories in the Library.`,
    );
  }
  if (FROM_TRANSCRIPTS.includes(id) && lacksTranscripts(db)) {
    throw new ConcordError(
      'invalid-request',
      `This study was published without its transcripts, so a report on it cannot be filtered by “${name}”.`,
    );
  }
}

/** The names of the report's queues that were filled from labels or verdicts, such as a judge's misses. */
function biasedQueues({ where }: Conditions, { db }: StudyTask): string[] {
  return listQueueOrigins(db)
    .filter(
      ({ id, reveals }) =>
        where.queue?.includes(id) && reveals.some((what) => what !== 'revealing'),
    )
    .map(({ name }) => name);
}

function nameInReport({ id, values: names }: Criterion) {
  const key = id === 'judge-split' ? SPLIT_FIELD : metadataKeyOf(id);
  return { field: key === undefined ? { kind: id } : { kind: 'metadata', key }, names };
}

/** Marks the items that a report's query chooses. The rest stay, since they decide the weights. */
export function narrowDataset(
  dataset: Dataset,
  { query: conditions, includeHandPicked }: ResolvedOptions,
  task: StudyTask,
): Dataset {
  if (!hasConditions(conditions)) return dataset;
  const resolved = new ResolvedQuery(catalogOf(task), { query: conditions, rater: null });
  const criteria = resolved.criteria.filter(choosesItems);
  for (const criterion of criteria) refuseIfMisleading(criterion, task);
  const biased = biasedQueues(conditions, task);
  if (biased.length > 0 && !includeHandPicked) {
    throw new ConcordError(
      'invalid-request',
      `The queue “${biased[0]}” was chosen by labels or verdicts, so its figures describe that choice and not the run. To see them anyway, count hand-picked labels (--include-hand-picked).`,
    );
  }
  const items =
    criteria.length > 0 && readListedItems(task.db, [...resolved.matching(choosesItems)]);
  const ids = items ? new Set(items.map(({ id }) => id)) : null;
  const filters = resolved.criteria.map(nameInReport).map(({ field, names }) => ({
    field,
    names: names.map((name) =>
      field.kind === 'queue' && name !== null && biased.includes(name)
        ? `${name} (chosen by labels or verdicts)`
        : name,
    ),
  }));
  return { ...dataset, matching: { ids, filters } };
}
