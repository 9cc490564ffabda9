import type { Mode } from '../core/study.ts';
import type { Connection } from './connection.ts';

export interface Settings {
  name: string;
  mode: Mode;
  /** The id of the rubric that raters answer. */
  rubric: string | null;
  synthetic: boolean;
}

export function readSettings(db: Connection): Settings {
  const row = db.get<Omit<Settings, 'synthetic'> & { synthetic: number }>(
    'SELECT name, mode, rubric, synthetic FROM study',
  );
  if (!row) throw new Error('the study has no settings');
  return { ...row, synthetic: row.synthetic === 1 };
}

export function updateSettings(
  db: Connection,
  { name, mode, rubric }: Partial<Omit<Settings, 'synthetic'>>,
): void {
  db.run(
    'UPDATE study SET name = coalesce(?, name), mode = coalesce(?, mode), rubric = coalesce(?, rubric)',
    name ?? null,
    mode ?? null,
    rubric ?? null,
  );
}
