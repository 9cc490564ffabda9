import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { ExchangedFile, ExchangeRound } from '../../core/contract/exchange.ts';
import { RETURN_EXTENSION } from '../../core/packets/work.ts';
import { ConcordError, type ErrorCode } from '../../core/util/errors.ts';
import { returnKeyOf } from '../../db/packets/return-key.ts';
import { lastEventKey } from '../../db/packets/work.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { readSettings } from '../../db/study/settings.ts';
import { mergeWork } from '../packets/merge.ts';
import { mergeChecked } from '../packets/merge-files.ts';
import { writeReturnFile } from '../packets/return-file.ts';
import { runTask } from '../runtime/pool.ts';
import { type FoundFile, findReturnFiles, lookAt } from './return-files.ts';

/** Null for a file that is none of this copy's business. */
type Finding = Pick<ExchangedFile, 'state' | 'rater' | 'reason'> | null;

/** Any other failure is the study's, and ends the round. */
const FILES_FAULT: ErrorCode[] = ['unusable-input', 'newer-format'];

/** A drive that hangs must not keep the app from closing. */
const LAST_ROUND_MS = 2000;

const safeName = (rater: string) => rater.replace(/[^\p{L}\p{N}]+/gu, '-');

/** One open study's dealings with one shared folder. A file is read again only once it changes. */
export class Exchange {
  readonly folder: string;
  readonly db: StudyConnection;
  private readonly findings = new Map<string, { stamp: string; finding: Finding }>();
  private lastSent: { event: number; stamp?: string } | undefined;
  private latestRound: Promise<unknown> = Promise.resolve();
  private received = 0;

  constructor(db: StudyConnection, folder: string) {
    this.db = db;
    this.folder = folder;
  }

  /** Rounds take turns, so that an earlier one never writes over a later one's file. */
  run(): Promise<ExchangeRound> {
    const round = this.latestRound.then(() => this.round());
    this.latestRound = round.catch(() => undefined);
    return round;
  }

  /** Sends what was labeled since the last round. Whatever fails here goes with the next one. */
  async finish(): Promise<void> {
    const last = this.lastSent ? this.run() : this.latestRound;
    await Promise.race([last, setTimeout(LAST_ROUND_MS, null, { ref: false })]).catch(() => null);
  }

  private async round(): Promise<ExchangeRound> {
    const { packetFor: rater } = readSettings(this.db);
    // A packet does not so much as open other raters' files.
    const isWanted = ({ name }: FoundFile) =>
      rater === null || basename(name).startsWith(`${safeName(rater)} `);
    const files = new Map<string, ExchangedFile>();
    this.received = 0;
    for (const file of (await findReturnFiles(this.folder)).filter(isWanted)) {
      const finding = await this.receive(file);
      if (finding) files.set(file.name, { name: file.name, changedAt: file.changedAt, ...finding });
    }
    if (rater !== null) {
      const name = this.ownName(rater);
      // A refused file holds labels that this packet lacks, so it must not be replaced.
      if (files.get(name)?.state !== 'refused') files.set(name, await this.send(rater, name));
    }
    return { received: this.received, files: [...files.values()] };
  }

  private async receive({ name, stamp }: FoundFile): Promise<Finding> {
    const known = this.findings.get(name);
    if (known?.stamp === stamp) return known.finding;
    const bytes = await readFile(join(this.folder, name)).catch(() => undefined);
    // A placeholder that is not downloaded yet can become readable without changing.
    if (!bytes) return { state: 'arriving' };
    const finding = await this.merge(bytes);
    this.findings.set(name, { stamp, finding });
    return finding;
  }

  private async merge(bytes: Buffer): Promise<Finding> {
    const { db } = this;
    try {
      const found = await runTask('exchange.check', { bytes }, { db });
      if (!found) return null;
      if ('counts' in found) await mergeChecked(db, [found]);
      const counts =
        'counts' in found ? found.counts : await db.writeWhenFree(() => mergeWork(db, found));
      this.received += counts.events;
      return { state: 'merged', rater: found.rater };
    } catch (error) {
      if (!(error instanceof ConcordError)) throw error;
      if (error.code === 'withheld') return null;
      if (error.code === 'damaged') return { state: 'arriving' };
      if (!FILES_FAULT.includes(error.code)) throw error;
      return { state: 'refused', reason: error.message };
    }
  }

  private ownName(rater: string): string {
    const copy = hash(
      'sha256',
      JSON.stringify([hostname(), this.db.path, readSettings(this.db).id]),
    );
    return `${safeName(rater)} ${copy.slice(0, 8)}${RETURN_EXTENSION}`;
  }

  private async send(rater: string, name: string): Promise<ExchangedFile> {
    const event = lastEventKey(this.db);
    let file = await lookAt(this.folder, name);
    if (!file || this.lastSent?.event !== event || this.lastSent.stamp !== file.stamp) {
      await writeReturnFile(this.db, rater, join(this.folder, name), { encrypt: true });
      file = await lookAt(this.folder, name);
      this.lastSent = { event, stamp: file?.stamp };
      if (file) this.findings.set(name, { stamp: file.stamp, finding: null });
    }
    const changedAt = file?.changedAt ?? new Date().toISOString();
    return { name, state: 'sent', rater, changedAt, isPlain: returnKeyOf(this.db, rater) === null };
  }
}
