import { resolve } from 'node:path';
import type { MethodName } from '../../core/contract/index.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { type Packet, readPacket } from '../../db/packets/packet.ts';
import { undisguised } from '../../db/packets/repeats.ts';
import { readWork } from '../../db/packets/work.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { displacedError } from '../../db/sqlite/study-connection.ts';
import { KeptWork } from '../packets/kept-work.ts';
import { mergeExposures } from '../packets/merge.ts';
import type { Handlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';

/** A feature's name stands for all of its methods. */
type Methods = (MethodName | FeatureOf<MethodName>)[];
type FeatureOf<Name> = Name extends `${infer Feature}.${string}` ? Feature : never;

/** These are about the file, which may be closed or damaged. */
const UNGUARDED: Methods = [
  'study.close',
  'packet.endPreview',
  'packet.findReturns',
  'backups.list',
  'backups.check',
  'backups.restore',
];

const IN_PREVIEW: Methods = [
  'label',
  'study.get',
  'library.image',
  'rubric.examples',
  'rubric.example',
  'packet.status',
  'packet.readGuidelines',
  'backups.health',
];

/** Whatever is not listed is the lead's, so a new method is refused until it is added here. */
const IN_PACKET: Methods = [
  ...IN_PREVIEW,
  'packet.sendBack',
  'packet.merge',
  'exchange',
  'backups',
];

interface Call {
  study?: string;
  rater?: string;
}

function isAmong(methods: Methods, method: string): boolean {
  return methods.some((name) => name === method || method.startsWith(`${name}.`));
}

function refusalOf(method: string, { rater }: Call, packet: Packet): string | undefined {
  if (method === 'library.source') {
    return 'A packet holds no source records, since they can give the answer away.';
  }
  if (!isAmong(IN_PACKET, method)) {
    return `This file is ${packet.rater}’s packet, which is only for labeling. Do that in the study that it came from.`;
  }
  if (packet.previewOf !== null && !isAmong(IN_PREVIEW, method)) {
    return 'This is a preview, so nothing goes into it or out of it.';
  }
  return rater !== undefined && rater !== packet.rater
    ? `This file is ${packet.rater}’s packet, so ${rater} cannot label in it.`
    : undefined;
}

/** Stands before every method: in a packet, it lets only the rater's through, and keeps their work. */
export class PacketGuard {
  private readonly studies: OpenStudies;
  private readonly home: string;
  private readonly journals = new Map<string, KeptWork>();

  constructor(studies: OpenStudies, home: string) {
    this.studies = studies;
    this.home = home;
    studies.addUser({ release: async (path) => void this.journals.delete(path) });
  }

  around(handlers: Handlers): Handlers {
    const guarded = Object.entries(handlers).map(([method, handler]) => {
      const handle = handler as (call: Call) => unknown;
      if (isAmong(UNGUARDED, method)) return [method, handle];
      return [method, (call: Call) => this.run(method, call, () => handle(call))];
    });
    return Object.fromEntries(guarded);
  }

  isSuperseded({ path }: Connection): boolean {
    return this.journals.get(path)?.isSuperseded ?? false;
  }

  private async run(method: string, call: Call, handle: () => unknown): Promise<unknown> {
    if (call.study === undefined) return handle();
    if (method === 'study.open') {
      // An updated packet may have been saved over the one that is open.
      if (this.journals.has(resolve(call.study))) await this.studies.close(call.study);
      return handle();
    }
    // If the study does not open, the method itself says why, or creates it.
    const db = await this.studies.get(call.study).catch(() => undefined);
    const packet = db && readPacket(db);
    if (!packet) return handle();
    const refusal = refusalOf(method, call, packet);
    if (refusal) throw new ConcordError('withheld', refusal);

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
    study.write(() => mergeExposures(study, { ...undisguised(study, work), rater: previewBy }));
  }
}
