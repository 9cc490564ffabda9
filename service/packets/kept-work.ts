import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { type Work, type WorkDraft, workDraftSchema, workSchema } from '../../core/packets/work.ts';
import { changedLabels } from '../../db/integrity/damage.ts';
import { itemToHold } from '../../db/items/loose-items.ts';
import { discardDraft } from '../../db/labels/drafts.ts';
import { type Packet, readPacket } from '../../db/packets/packet.ts';
import {
  findEvent,
  lastEventKey,
  offerDraft,
  readDrafts,
  readWork,
} from '../../db/packets/work.ts';
import { listRubrics } from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import { mergeWork, requoted } from './merge.ts';

/** New events, exposures and rubric versions, and all of the drafts as they then stood. */
const entrySchema = workSchema
  .pick({ events: true, exposures: true, rubrics: true })
  .extend({ drafts: z.array(workDraftSchema), packedAt: z.string().optional() });

type Entry = z.infer<typeof entrySchema>;

/** Brings work from another copy of the packet into this one. */
export function takeOver(db: Connection, work: Work, drafts: WorkDraft[]): void {
  const { rater } = work;
  db.write(() => {
    for (const { id, item: itemId, role } of work.events) {
      const { key: item } = itemToHold(db, itemId);
      // This copy's draft is from before that label.
      if (!findEvent(db, item, rater, id)) discardDraft(db, { item, rater, role });
    }
    mergeWork(db, work);
    for (const draft of drafts) {
      const item = itemToHold(db, draft.item);
      offerDraft(db, item.key, rater, { ...draft, content: requoted(db, item, draft.content) });
    }
  });
}

function readEntries(path: string): Entry[] {
  if (!existsSync(path)) return [];
  return readFileSync(path, 'utf8')
    .split('\n')
    .flatMap((line) => {
      try {
        return [entrySchema.parse(JSON.parse(line))];
      } catch {
        // A crash can cut a line short. The packet had its labels first.
        return [];
      }
    });
}

function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return `${stats?.size} ${stats?.ctimeNs}`;
}

const nameOf = (each: Entry['events' | 'exposures'][number]) =>
  `${each.item} ${'id' in each ? each.id : each.shown}`;

/**
 * A journal in the home folder of all that a rater does in a study's packets. An updated packet
 * takes it in, so nothing is lost even when that is saved over the old file.
 */
export class KeptWork {
  /** Some of the journal is on a later rubric than this packet knows, and was left out. */
  readonly isSuperseded: boolean;
  private readonly db: Connection;
  private readonly packet: Packet;
  private readonly path: string;
  private readonly kept: Set<string>;
  private keptDrafts: string;
  private lastEvent = 0;
  private stamp = '';

  constructor(db: Connection, packet: Packet, home: string) {
    this.db = db;
    this.packet = packet;
    this.path = join(home, 'packets', `${contentId(`${packet.studyId} ${packet.rater}`)}.jsonl`);
    const entries = readEntries(this.path);
    const events = entries.flatMap((entry) => entry.events);
    const exposures = entries.flatMap((entry) => entry.exposures);
    const drafts = entries.at(-1)?.drafts ?? [];
    const keptRubrics = entries.flatMap((entry) => entry.rubrics.map(({ id }) => id));
    this.kept = new Set([...[...events, ...exposures].map(nameOf), ...keptRubrics]);
    this.keptDrafts = JSON.stringify(drafts);

    // A packet from a restored study can lack a version that an earlier packet had.
    const rubrics = entries.flatMap(({ packedAt, rubrics }) =>
      packedAt !== undefined && packedAt < packet.packedAt ? rubrics : [],
    );
    const versions = new Set([...listRubrics(db), ...rubrics].map(({ id }) => id));
    const fitting = events.filter(({ rubric }) => versions.has(rubric));
    this.isSuperseded = fitting.length < events.length;
    const study = { id: packet.studyId, name: '' };
    if (entries.length > 0)
      takeOver(db, { study, rater: packet.rater, events: fitting, exposures, rubrics }, drafts);
    this.keep();
  }

  /** What has become of the packet's file since the journal last saw it. */
  checkFile(): 'unchanged' | 'changed' | 'another packet' {
    const { db } = this;
    if (stampOf(db.path) === this.stamp) return 'unchanged';
    // SQLite would trust its cache of a copy that had seen just as many commits.
    db.pragma('shrink_memory');
    return readPacket(db)?.packedAt === this.packet.packedAt ? 'changed' : 'another packet';
  }

  /** Appends whatever is new. The packet has it already, so a failure here must not undo "Saved". */
  keep(): void {
    try {
      if (readPacket(this.db)?.packedAt === this.packet.packedAt) this.append();
    } catch (error) {
      console.error(error);
    }
  }

  private append(): void {
    const { db, kept, path } = this;
    const work = readWork(db, this.packet.rater, this.lastEvent);
    const damaged = new Set(changedLabels(db, work.rater, this.lastEvent).map(({ id }) => id));
    const events = work.events.filter(
      (event) => !kept.has(nameOf(event)) && !damaged.has(event.id),
    );
    const entry: Entry = {
      packedAt: this.packet.packedAt,
      events,
      rubrics: events.length > 0 ? work.rubrics.filter(({ id }) => !kept.has(id)) : [],
      exposures: work.exposures.filter((exposure) => !kept.has(nameOf(exposure))),
      drafts: readDrafts(db, this.packet.rater),
    };
    const news = [...entry.events, ...entry.exposures];
    const drafts = JSON.stringify(entry.drafts);
    if (news.length > 0 || drafts !== this.keptDrafts) {
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, `\n${JSON.stringify(entry)}`, { mode: 0o600 });
    }
    for (const each of news) kept.add(nameOf(each));
    for (const { id } of entry.rubrics) kept.add(id);
    this.keptDrafts = drafts;
    this.lastEvent = lastEventKey(db);
    this.stamp = stampOf(db.path);
  }
}
