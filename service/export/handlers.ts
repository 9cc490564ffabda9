import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { EXPORTS, type ExportFormat, type ExportKind } from '../../core/export/kinds.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { listItems, readImage, readIntactTrajectory } from '../../db/items/items.ts';
import { readRunOf } from '../../db/items/runs.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { LABEL_COLUMNS, labelRows } from './label-rows.ts';
import { benchmarkRows, settle, trainingRows } from './scorer-rows.ts';
import { writeWhole } from './write-file.ts';
import { type Columns, type ExportRow, writeRows } from './write-rows.ts';

type Items = ReturnType<typeof listItems>;

function* trajectoryRows(db: Connection, items: Items): Generator<ExportRow> {
  for (const item of items) {
    const trajectory = readIntactTrajectory(db, item);
    if (trajectory.steps.length !== item.stepCount) continue;
    const images = trajectory.steps
      .flatMap((step) => step.images ?? [])
      .flatMap((image) => ('hash' in image ? [[image.hash, readImage(db, image.hash)]] : []));
    yield {
      id: item.id,
      ...trajectory,
      ...readRunOf(db, item),
      images: images.length > 0 ? Object.fromEntries(images) : undefined,
    };
  }
}

const TRAJECTORY_COLUMNS: Columns = {
  ...{ id: 'text', run: 'text', task: 'text', trial: 'text', suite: 'text' },
  ...{ context: 'json', steps: 'json', metadata: 'json', revealing: 'json', images: 'json' },
  ...{ baseRun: 'text', condition: 'json', ending: 'text' },
};

function sourceOf(
  db: Connection,
  what: ExportKind,
  items: Items,
  includeNotBlind: boolean,
): { rows: Iterable<ExportRow>; columns: Columns; notBlind?: number } {
  if (what === 'labels') return { rows: labelRows(db, items), columns: LABEL_COLUMNS };
  if (what === 'trajectories')
    return { rows: trajectoryRows(db, items), columns: TRAJECTORY_COLUMNS };
  const { settled, notBlind } = settle(db, items, includeNotBlind);
  const rows = what === 'training' ? trainingRows(db, settled) : benchmarkRows(db, settled);
  return { rows, columns: {}, notBlind };
}

function formatOf(path: string, what: ExportKind): ExportFormat {
  const { formats } = EXPORTS[what];
  const extension = extname(path).slice(1).toLowerCase().replace('ndjson', 'jsonl');
  const format = extension === '' ? formats[0] : formats.find((known) => known === extension);
  if (format) return format;
  const endings = formats.map((known) => `.${known}`).join(', ');
  throw new ConcordError(
    'invalid-request',
    `Concord cannot write this export to ${path}. End its name in one of ${endings}.`,
  );
}

export const exportHandlers: FeatureHandlers<'export'> = {
  'export.mapping': async ({ path, mapping }) => {
    await writeWhole(path, (file) => writeFile(file, `${JSON.stringify(mapping, null, 2)}\n`));
    return null;
  },
  'export.write': async ({ what, path, items: ids, run, includeNotBlind }, { db }) => {
    const format = formatOf(path, what);
    const chosen = ids && new Set(ids);
    const items = listItems(db).filter(
      (item) => (chosen?.has(item.id) ?? true) && (run === undefined || item.run === run),
    );
    if (run !== undefined && items.length === 0) {
      throw new ConcordError('not-found', `The study has no run called "${run}".`);
    }

    const source = sourceOf(db, what, items, includeNotBlind);
    let count = 0;
    function* rows() {
      for (const row of source.rows) {
        count += 1;
        yield row;
      }
    }
    await writeWhole(path, (file) => writeRows(file, format, source.columns, rows()));
    return { rows: count, items: items.length, notBlind: source.notBlind ?? 0 };
  },
};
