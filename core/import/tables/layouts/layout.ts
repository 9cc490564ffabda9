import type { Json, JsonObject } from '../../../util/json.ts';
import type { ImportOptions } from '../../entries.ts';
import type { Fields, InputTable, Located } from '../table.ts';

/** Another tool's table, known by its columns, and how it becomes a long ratings table. */
export interface TableLayout {
  name: string;
  columns: string[];
  rowsOf(table: InputTable, options: ImportOptions): Located<Fields>[];
}

/** Another tool's JSON export, and how one of its records becomes rows of a long ratings table. */
export interface RecordLayout {
  name: string;
  /** A file beside the export that describes its questions. */
  settingsFile?: string;
  matches(record: JsonObject): boolean;
  /**
   * A string in place of a row is the reason why a part was left out. Throws for a faulty record.
   */
  rowsOf(record: JsonObject, context: RecordContext): (Fields | string)[];
}

export interface RecordContext {
  options: ImportOptions;
  settings: Json | undefined;
}
