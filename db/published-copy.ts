import { namedPart } from '../core/condition.ts';
import type { BundleOptions } from '../core/contract/publishing.ts';
import { canonicalJson } from '../core/json.ts';
import type { LabelContent } from '../core/label.ts';
import { isFreeText, metadataKeys } from '../core/report/facets.ts';
import { ALL_QUEUE } from '../core/study.ts';
import type { Verdict } from '../core/verdict.ts';
import { sealRow } from './checksums.ts';
import type { Connection } from './connection.ts';
import { loadItems } from './dataset.ts';
import { lastKey } from './items.ts';
import { originReader } from './label-origins.ts';
import { countByRater, countLabels, rebuildStandings } from './labels.ts';
import { readSettings } from './settings.ts';

type Row = Record<string, string | number | Uint8Array | null>;

const ITEMS_PER_COMMIT = 500;

/**
 * Fills a new study with what a reader needs to check this one's figures. Only what is named here
 * is copied, so a table that is added later stays private until someone decides otherwise.
 */
export class PublishedCopy {
  private readonly from: Connection;
  private readonly to: Connection;
  private readonly options: BundleOptions;
  private readonly pseudonyms: Map<string, string>;
  private readonly originOf;
  /** Fields of the logs that can quote a transcript or explain a label. No figure uses them. */
  private readonly freeText: string[];

  constructor(
    from: Connection,
    to: Connection,
    options: BundleOptions,
    pseudonyms: Map<string, string>,
  ) {
    this.from = from;
    this.to = to;
    this.options = options;
    this.pseudonyms = pseudonyms;
    this.originOf = originReader(from);
    const study = options.transcripts ? { items: [] } : loadItems(from);
    this.freeText = [...metadataKeys(study)].filter((key) => isFreeText(study, key));
  }

  /** Yields after each commit, so that the caller can let other work through. */
  *fill(): Generator<void> {
    const { from, to } = this;
    to.write(() => this.copyDesign());
    const last = lastKey(from);
    for (let first = 0; first <= last; first += ITEMS_PER_COMMIT) {
      to.write(() => this.copyItems(`BETWEEN ${first} AND ${first + ITEMS_PER_COMMIT - 1}`));
      yield;
    }
    if (!this.options.transcripts) return;
    for (const [key] of from.tuples<[number]>('SELECT rowid FROM images')) {
      this.copy('images', `rowid = ${key}`);
      yield;
    }
  }

  private copyDesign(): void {
    this.copy('rubrics');
    this.to.run('UPDATE study SET rubric = ?', readSettings(this.from).rubric);
    this.to.run('DELETE FROM queues');
    this.copy('queues', 'true ORDER BY rowid');
    this.copy('plans');
    this.copy('judge_split');
    this.copy('split_tasks');
    this.copy('test_openings', 'true ORDER BY rowid');
    this.copy('judge_versions', 'true', ({ definition }) => {
      const parsed = JSON.parse(String(definition)) as object;
      return {
        definition: JSON.stringify('endpoint' in parsed ? { ...parsed, endpoint: '' } : parsed),
      };
    });
  }

  private copyItems(range: string): void {
    const { transcripts } = this.options;
    const ofItems = `item ${range}`;
    const renamed = ({ rater }: Row) => ({ rater: this.pseudonyms.get(String(rater)) ?? null });
    this.copy('items', `key ${range}`, ({ metadata, revealing, condition, real_run, run }) => ({
      import: null,
      condition: condition
        ? canonicalJson(namedPart(JSON.parse(String(condition)), String(real_run ?? run)))
        : null,
      metadata: this.publicFields(metadata),
      revealing: this.publicFields(revealing),
      ...(!transcripts && { request: '' }),
    }));
    if (transcripts) {
      // A source record and its file's path can name raters and machines.
      this.copy('transcripts', ofItems, () => ({ place: '', neutral_fields: '[]', record: '{}' }));
    }
    this.copy('queue_items', transcripts ? ofItems : `${ofItems} AND queue <> '${ALL_QUEUE}'`);
    this.copy('assignments', ofItems, renamed);
    this.copy('gold', ofItems, ({ content }) => ({ content: this.publicContent(content) }));
    this.copy('verdicts', ofItems, (row) => this.publicVerdict(row));
    this.copy(
      'exposures',
      `${ofItems} AND (item, rater) IN (SELECT item, rater FROM standings WHERE ${ofItems})`,
      renamed,
    );

    const events = this.from.all<Row>(`SELECT * FROM label_events WHERE ${ofItems} ORDER BY id`);
    for (const [item, own] of Map.groupBy(events, (event) => Number(event.item))) {
      // An imported event's id is a hash of its rater's name. Ranks keep the order of the ids.
      const ranks = new Map(own.map(({ id }, rank) => [id, String(rank).padStart(6, '0')]));
      for (const event of own) {
        const superseded = JSON.parse(String(event.supersedes)) as string[];
        this.insert('label_events', {
          ...event,
          ...renamed(event),
          id: ranks.get(event.id) ?? null,
          supersedes: JSON.stringify(superseded.flatMap((id) => ranks.get(id) ?? [])),
          // Where a label counts can depend on the queue of all, which may not be copied.
          queue: this.originOf(item, String(event.rater), event.queue as string | null),
          content: this.publicContent(event.content),
          import: null,
          recorded_at: `${String(event.recorded_at).slice(0, 10)}T12:00:00.000Z`,
        });
      }
      rebuildStandings(this.to, item);
    }
  }

  private publicFields(text: Row[string] | undefined): string {
    const fields = Object.entries(JSON.parse(String(text)) as object);
    return JSON.stringify(
      Object.fromEntries(fields.filter(([key]) => !this.freeText.includes(key))),
    );
  }

  private publicContent(text: Row[string] | undefined): string {
    const { transcripts, notes } = this.options;
    const { answers, evidence, note, flagged } = JSON.parse(String(text)) as LabelContent;
    return JSON.stringify({
      answers,
      evidence: transcripts ? evidence : evidence.map((piece) => ({ ...piece, quote: '' })),
      note: notes ? note : '',
      flagged,
    });
  }

  /** A remark can hold a server's own error, with its address. */
  private publicVerdict(row: Row): Row {
    const { transcripts } = this.options;
    const { probabilitySource, model, quotes } = JSON.parse(
      String(row.details),
    ) as Partial<Verdict>;
    return {
      import: null,
      details: JSON.stringify({ probabilitySource, model, ...(transcripts && { quotes }) }),
      input: null,
      ...(!transcripts && { rationale: null, reply: null }),
    };
  }

  private copy(table: string, where = 'true', changes: (row: Row) => Row = () => ({})): void {
    for (const row of this.from.all<Row>(`SELECT * FROM ${table} WHERE ${where}`)) {
      this.insert(table, { ...row, ...changes(row) });
    }
  }

  private insert(table: string, row: Row): void {
    const columns = Object.keys(row);
    const places = columns.map((column) => `:${column}`);
    const key = this.to.run(
      `INSERT INTO ${table} (${columns.join()}) VALUES (${places.join()})`,
      row,
    );
    if ('checksum' in row) sealRow(this.to, table, key);
  }
}

/** The free text that a published copy keeps, apart from transcripts, by where it is. */
export function listKeptText(db: Connection): [place: string, text: string][] {
  return db.tuples(
    `SELECT 'the study’s name', name FROM study
     UNION SELECT 'a queue’s name', name FROM queues
     UNION SELECT 'the rubric', definition FROM rubrics
     UNION SELECT 'a judge’s prompt', judge || ' ' || definition FROM judge_versions
     UNION SELECT 'a run’s name or the metadata', concat_ws(' ', run, real_run, metadata, revealing) FROM items
     UNION SELECT 'a note or an answer', (content ->> 'note') || ' ' || (content -> 'answers')
           FROM (SELECT content FROM label_events UNION SELECT content FROM gold)`,
  );
}

export function countPublished(db: Connection) {
  return {
    trajectories: db.count('items'),
    labels: countLabels(db),
    labelers: countByRater(db).filter(({ labels }) => labels > 0).length,
    verdicts: db.count('verdicts'),
  };
}
