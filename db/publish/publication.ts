import type { BundleOptions } from '../../core/contract/publish.ts';
import type { Masker } from '../../core/packets/masker.ts';
import { parseStored } from '../integrity/stored-json.ts';
import type { Connection } from '../sqlite/connection.ts';

export type SqlRow = Record<string, string | number | Uint8Array | null>;

/** Stands for an answer in free text, so that the question still counts as answered. */
const UNPUBLISHED = '(not published)';

/** A time of day can tell where someone lives. */
export function dayOf(time: SqlRow[string] | undefined): string {
  return `${String(time).slice(0, 10)}T12:00:00.000Z`;
}

/** A rubric that a table brought is named after that file, and no import's name leaves. */
export function publicRubricName(name: string): string {
  return /\.(?:[ct]sv|txt|xlsx|parquet|jsonl?|ndjson|gz|zip)\b/i.test(name)
    ? 'Imported questions'
    : name;
}

interface Choices {
  options: BundleOptions;
  fields: string[];
  masker: Masker;
  pseudonyms: Map<string, string>;
}

/** One study being copied into a bundle, and what its lead chose to let out. */
export class Publication {
  readonly from: Connection;
  readonly to: Connection;
  readonly options: BundleOptions;
  readonly fields: Set<string>;
  readonly masker: Masker;
  readonly pseudonyms: Map<string, string>;
  /** For each question that has ever taken free text, the options that it has had at other times. */
  private readonly freeText = new Map<string, Set<string>>();

  constructor(from: Connection, to: Connection, { options, fields, masker, pseudonyms }: Choices) {
    this.from = from;
    this.to = to;
    this.options = options;
    this.fields = new Set(fields);
    this.masker = masker;
    this.pseudonyms = pseudonyms;
    const questions = from
      .tuples<[string]>('SELECT definition FROM rubrics')
      .flatMap(([text]) => parseStored('rubrics.definition', text).questions);
    for (const [id, versions] of Map.groupBy(questions, ({ id }) => id)) {
      if (versions.every(({ type }) => type !== 'text')) continue;
      this.freeText.set(
        id,
        new Set(versions.flatMap(({ options }) => options.map((each) => each.id))),
      );
    }
  }

  /** Something that a person wrote. */
  note(text = ''): string {
    return this.options.notes ? this.masker.text(text) : '';
  }

  /** `keepsText` says whether the answers in free text may leave. */
  answers<Given extends { question: string; value: unknown }>(
    answers: Given[],
    keepsText = this.options.notes,
  ): Given[] {
    return answers.map((answer) => {
      const { question, value } = answer;
      if (typeof value !== 'string' || (this.freeText.get(question)?.has(value) ?? true))
        return answer;
      return { ...answer, value: keepsText ? this.masker.text(value) : UNPUBLISHED };
    });
  }

  /**
   * Copies the `kept` columns as they are, and those that `made` works out from the row. No other
   * leaves, so a column that is added later stays private until someone decides otherwise.
   */
  copy(table: string, kept: string, clause = '', made: (row: SqlRow) => SqlRow = () => ({})): void {
    for (const row of this.from.all<SqlRow>(`SELECT * FROM ${table} ${clause}`)) {
      this.insert(table, kept, row, made(row));
    }
  }

  /** Returns the new row's key. */
  insert(table: string, kept: string, row: SqlRow, made: SqlRow): number {
    const values = {
      ...Object.fromEntries(kept.split(/,\s*/).map((name) => [name, row[name] ?? null])),
      ...made,
    };
    const columns = Object.keys(values);
    const places = columns.map((column) => `:${column}`);
    return this.to.run(
      `INSERT INTO ${table} (${columns.join()}) VALUES (${places.join()})`,
      values,
    );
  }
}
