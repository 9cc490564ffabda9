import type { Mode } from '../../core/model/study.ts';
import { parseWord } from '../integrity/stored-words.ts';
import type { Connection } from '../sqlite/connection.ts';

export interface Settings {
  /** A packet has the id of the study that it came from. */
  id: string;
  name: string;
  mode: Mode;
  /** The id of the rubric that raters answer. */
  rubric: string | null;
  synthetic: boolean;
  /** The rater whose packet this file is. Null in a lead's study. */
  packetFor: string | null;
}

export function readSettings(db: Connection): Settings {
  const row = db.get<Omit<Settings, 'synthetic'> & { synthetic: number }>(
    'SELECT id, name, mode, rubric, synthetic, packet_for AS packetFor FROM study',
  );
  if (!row) throw new Error('the study has no settings');
  return { ...row, mode: parseWord('study.mode', row.mode), synthetic: row.synthetic === 1 };
}

export function updateSettings(
  db: Connection,
  { name, mode, rubric }: Partial<Pick<Settings, 'name' | 'mode' | 'rubric'>>,
): void {
  db.run(
    'UPDATE study SET name = coalesce(?, name), mode = coalesce(?, mode), rubric = coalesce(?, rubric)',
    name ?? null,
    mode ?? null,
    rubric ?? null,
  );
}
