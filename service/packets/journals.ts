import { resolve } from 'node:path';
import type { Packet } from '../../db/packets/packet.ts';
import { undisguised } from '../../db/packets/repeats.ts';
import { readWork } from '../../db/packets/work.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { displacedError } from '../../db/sqlite/study-connection.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { KeptWork } from './kept-work.ts';
import { mergeExposures } from './merge.ts';

/** Copies what is done in each open packet to a safe place, since a new packet may be saved over it. */
export class PacketJournals {
  private readonly studies: OpenStudies;
  private readonly home: string;
  private readonly journals = new Map<string, KeptWork>();

  constructor(studies: OpenStudies, home: string) {
    this.studies = studies;
    this.home = home;
    studies.addUser({ release: async (path) => void this.journals.delete(path) });
  }

  isOpen(path: string): boolean {
    return this.journals.has(resolve(path));
  }

  isSuperseded({ path }: Connection): boolean {
    return this.journals.get(path)?.isSuperseded ?? false;
  }

  /** Makes a call in a packet, and then journals whatever it changed. */
  async record<Value>(
    db: Connection,
    packet: Packet,
    handle: () => Value | Promise<Value>,
  ): Promise<Value> {
    const journal = packet.previewOf === null ? this.journalOf(db, packet) : undefined;
    try {
      return await handle();
    } finally {
      if (journal) this.journals.get(db.path)?.keep();
      else await this.recordPreview(db, packet);
    }
  }

  private journalOf(db: Connection, packet: Packet): KeptWork {
    const known = this.journals.get(db.path);
    const file = known?.checkFile();
    if (known && file === 'unchanged') return known;
    // The window still shows the old packet's rubric, under which nothing more may be saved.
    if (file === 'another packet') throw displacedError(db.path, 'overwritten');
    const journal = new KeptWork(db, packet, this.home);
    this.journals.set(db.path, journal);
    return journal;
  }

  /** A lead who previews verdicts or known answers has seen them, should they label too. */
  private async recordPreview(db: Connection, { rater, previewOf, previewBy }: Packet) {
    if (previewOf === null || previewBy === null) return;
    const work = readWork(db, rater);
    if (work.exposures.length === 0) return;
    const study = await this.studies.get(previewOf);
    await study.writeWhenFree(() =>
      mergeExposures(study, { ...undisguised(study, work), rater: previewBy }),
    );
  }
}
