import type { ExchangeRound } from '../../core/contract/exchange.ts';
import type { Outcome } from '../../core/util/errors.ts';
import { readPacket } from '../../db/packets/packet.ts';
import type { PacketJournals } from '../packets/journals.ts';
import type { ChangeFeed } from '../runtime/change-feed.ts';
import { outcomeOf } from '../runtime/problems.ts';
import type { Exchange } from './exchange.ts';

const PAUSE_MS = 15_000;

/** Runs the rounds of one exchange, and keeps the outcome of the last for the window. */
export class ExchangeScheduler {
  readonly exchange: Exchange;
  lastRound: Outcome<ExchangeRound> | null = null;
  private readonly journals: PacketJournals;
  private readonly feed: ChangeFeed;
  private state: 'new' | 'started' | 'stopped' = 'new';
  private timer: NodeJS.Timeout | undefined;

  constructor(exchange: Exchange, journals: PacketJournals, feed: ChangeFeed) {
    this.exchange = exchange;
    this.journals = journals;
    this.feed = feed;
  }

  /** Each pause begins when a round ends, so that rounds do not pile up behind a slow drive. */
  start(): void {
    if (this.state !== 'new') return;
    this.state = 'started';
    const repeat = async () => {
      await this.runRound();
      if (this.state === 'started') this.timer = setTimeout(repeat, PAUSE_MS).unref();
    };
    void repeat();
  }

  async runRound(): Promise<Outcome<ExchangeRound>> {
    const { db } = this.exchange;
    const run = () => this.exchange.run();
    this.lastRound = await outcomeOf(() => {
      const packet = readPacket(db);
      return packet ? this.journals.record(db, packet, run) : run();
    });
    this.feed.publish({ study: db.path, topic: 'exchange' });
    return this.lastRound;
  }

  stop(): void {
    this.state = 'stopped';
    clearTimeout(this.timer);
  }

  /** Stops, and sends what was labeled since the last round. */
  finish(): Promise<void> {
    this.stop();
    return this.exchange.finish();
  }
}
