/** A longer time without input counts as a break, not as reading. */
const IDLE_MS = 60_000;

/** Adds up the time that a rater spends on one item, from their input. */
export class ActiveClock {
  private total = 0;
  private lastSeen: number | null = null;

  restart(from: number): void {
    this.total = from;
    this.lastSeen = performance.now();
  }

  /** Notes that the rater is at work, and returns their time so far. */
  touch(): number {
    const now = performance.now();
    this.total += Math.min(now - (this.lastSeen ?? now), IDLE_MS);
    this.lastSeen = now;
    return Math.round(this.total);
  }

  pause(): void {
    this.touch();
    this.lastSeen = null;
  }
}
