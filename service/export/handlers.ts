import { extname } from 'node:path';
import { ConcordError } from '../../core/errors.ts';
import type { Connection } from '../../db/connection.ts';
import { listItems, readImage, readTrajectory } from '../../db/items.ts';
import type { FeatureHandlers } from '../dispatcher.ts';
import type { OpenStudies } from '../study/open-studies.ts';
import { LABEL_COLUMNS, labelRows } from './label-rows.ts';
import { writeWhole } from './write-file.ts';
import {
  type Cell,
  writeDelimited,
  writeJsonArray,
  writeJsonLines,
  writeWorkbook,
} from './write-table.ts';

type Row = Record<string, unknown>;

function* trajectoryRows(db: Connection): Generator<Row> {
  for (const item of listItems(db)) {
    if (item.stepCount === null) continue;
    const trajectory = readTrajectory(db, item);
    const images = trajectory.steps
      .flatMap((step) => step.images ?? [])
      .flatMap((image) => ('hash' in image ? [[image.hash, readImage(db, image.hash)]] : []));
    yield {
      id: item.id,
      ...trajectory,
      ...(images.length > 0 && { images: Object.fromEntries(images) }),
    };
  }
}

const EXPORTS = {
  labels: { rows: labelRows, columns: LABEL_COLUMNS },
  trajectories: {
    rows: trajectoryRows,
    columns: ['id', 'run', 'task', 'trial', 'suite', 'context', 'steps', 'metadata', 'revealing'],
  },
};

function toCell(value: unknown): Cell {
  if (value === null || typeof value === 'string' || typeof value === 'number') return value;
  return JSON.stringify(value);
}

function* tabulate(columns: readonly string[], rows: Iterable<Row>): Generator<Cell[]> {
  yield [...columns];
  for (const row of rows) yield columns.map((column) => toCell(row[column] ?? null));
}

export function exportHandlers(studies: OpenStudies): FeatureHandlers<'export'> {
  return {
    'export.write': async ({ study, what, path }) => {
      const db = await studies.get(study);
      let count = 0;
      function* rows() {
        for (const row of EXPORTS[what].rows(db)) {
          count += 1;
          yield row;
        }
      }
      const table = () => tabulate(EXPORTS[what].columns, rows());
      const writers: Record<string, (file: string) => Promise<void>> = {
        '': (file) => writeJsonLines(file, rows()),
        '.jsonl': (file) => writeJsonLines(file, rows()),
        '.ndjson': (file) => writeJsonLines(file, rows()),
        '.json': (file) => writeJsonArray(file, rows()),
        '.csv': (file) => writeDelimited(file, table(), ','),
        '.tsv': (file) => writeDelimited(file, table(), '\t'),
        '.xlsx': (file) => writeWorkbook(file, [{ name: what, rows: table() }]),
      };
      const write = writers[extname(path).toLowerCase()];
      if (!write) {
        const advice = 'End its name in .jsonl, .json, .csv, .tsv or .xlsx.';
        throw new ConcordError('invalid-request', `Concord cannot export to ${path}. ${advice}`);
      }
      await writeWhole(path, write);
      return { rows: count };
    },
  };
}
