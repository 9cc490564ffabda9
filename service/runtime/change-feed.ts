import { STORED_TOPICS, type StudyChange } from '../../core/changes/topics.ts';
import { type Revisions, readRevisions } from '../../db/changes/revisions.ts';
import type { Connection } from '../../db/sqlite/connection.ts';

/** However busy the studies are, subscribers get at most one batch in this time. */
const BATCH_MS = 100;

/** Tells subscribers which topics of which studies have changed. */
export class ChangeFeed {
  private readonly subscribers = new Set<(changes: StudyChange[]) => void>();
  private readonly pending = new Map<string, StudyChange>();
  /** By path, and kept after a study closes, so that a file restored in its place is a change. */
  private readonly revisions = new Map<string, Revisions>();
  private timer: NodeJS.Timeout | undefined;
  private lastBatchAt = -Infinity;

  /** Returns a function that unsubscribes. */
  subscribe(subscriber: (changes: StudyChange[]) => void): () => void {
    this.subscribers.add(subscriber);
    return () => this.subscribers.delete(subscriber);
  }

  /** For a change outside the study's file, such as a job's progress. Commits need no call. */
  publish({ study, topic }: StudyChange): void {
    this.pending.set(`${topic} ${study}`, { study, topic });
    const wait = Math.max(0, this.lastBatchAt + BATCH_MS - performance.now());
    this.timer ??= setTimeout(() => this.deliver(), wait).unref();
  }

  /** Publishes whatever any process has committed to this study since the last look. */
  publishCommits(db: Connection): void {
    try {
      const [before, now] = [this.revisions.get(db.path), readRevisions(db)];
      this.revisions.set(db.path, now);
      for (const topic of STORED_TOPICS) {
        if (before && before[topic] !== now[topic]) this.publish({ study: db.path, topic });
      }
    } catch {
      // The file is locked or damaged. The next call reports that, and the next look catches up.
    }
  }

  private deliver(): void {
    const changes = [...this.pending.values()];
    this.pending.clear();
    this.timer = undefined;
    this.lastBatchAt = performance.now();
    for (const subscriber of this.subscribers) subscriber(changes);
  }
}
