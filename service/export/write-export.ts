import { extname } from 'node:path';
import type { CheckedParams, Result } from '../../core/contract/index.ts';
import { EXPORTS, type ExportFormat, type ExportKind } from '../../core/export/kinds.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { requireIntact } from '../../db/integrity/damage.ts';
import { readImage } from '../../db/items/images.ts';
import { listItems, readIntactTrajectory } from '../../db/items/items.ts';
import { readRunOf } from '../../db/items/runs.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { readVerdictTexts } from '../../db/text/verdict-texts.ts';
import { type OnProgress, type StudyTask, withProgress } from '../runtime/task.ts';
import { LABEL_COLUMNS, labelRows } from './label-rows.ts';
import { benchmarkRows, settle, trainingRows } from './scorer-rows.ts';
import { writeWhole } from './write-file.ts';
import { type Columns, type ExportRow, writeRows } from './write-rows.ts';

type Item = ReturnType<typeof listItems>[number];

function* trajectoryRows(db: Connection, items: Iterable<Item>): Generator<ExportRow> {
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

function* judgeTextRows(db: Connection, items: Iterable<Item>): Generator<ExportRow> {
  for (const { key, id, run, task } of items) {
    requireIntact(db, key);
    for (const texts of readVerdictTexts(db, key)) yield { item: id, run, task, ...texts };
  }
}

const JUDGE_TEXT_COLUMNS: Columns = {
  ...{ item: 'text', run: 'text', task: 'text', judge: 'text', version: 'text' },
  ...{ outcome: 'text', input: 'text', reply: 'text' },
};

function sourceOf(
  db: Connection,
  what: ExportKind,
  items: Item[],
  includeNotBlind: boolean,
  progress: OnProgress,
): { rows: Iterable<ExportRow>; columns: Columns; notBlind?: number } {
  const each = withProgress(items, progress);
  if (what === 'labels') return { rows: labelRows(db, each), columns: LABEL_COLUMNS };
  if (what === 'trajectories')
    return { rows: trajectoryRows(db, each), columns: TRAJECTORY_COLUMNS };
  if (what === 'judge-texts') return { rows: judgeTextRows(db, each), columns: JUDGE_TEXT_COLUMNS };
  const { settled, notBlind } = settle(db, items, includeNotBlind);
  const rowsOf = what === 'training' ? trainingRows : benchmarkRows;
  return { rows: rowsOf(db, withProgress(settled, progress)), columns: {}, notBlind };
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

export async function writeExport(
  { what, path, keys, includeNotBlind }: CheckedParams<'export.write'> & { keys: Int32Array },
  { db, progress }: StudyTask,
): Promise<Result<'export.write'>> {
  const format = formatOf(path, what);
  const chosen = new Set(keys);
  const items = listItems(db).filter(({ key }) => chosen.has(key));
  const source = sourceOf(db, what, items, includeNotBlind, progress);
  let count = 0;
  function* rows() {
    for (const row of source.rows) {
      count += 1;
      yield row;
    }
  }
  await writeWhole(path, (file) => writeRows(file, format, source.columns, rows()));
  return { rows: count, items: items.length, notBlind: source.notBlind ?? 0 };
}
