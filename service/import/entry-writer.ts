import { basename } from 'node:path';
import type { ImportSummary } from '../../core/contract/transfer.ts';
import type {
  ImportEntry,
  ImportOptions,
  Place,
  RatingsEntry,
  TrajectoryEntry,
} from '../../core/import/entries.ts';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/index.ts';
import { ALL_QUEUE } from '../../core/study.ts';
import type { Connection } from '../../db/connection.ts';
import { claim, recordImport } from '../../db/imports.ts';
import {
  absorbLooseItem,
  findItem,
  type ItemRef,
  listLooseItems,
  sharesSourceKey,
  storeLooseItem,
  storeTrajectory,
  trajectoriesNamed,
} from '../../db/items.ts';
import { rebuildStandings } from '../../db/labels.ts';
import { enqueue } from '../../db/queues.ts';
import { RatingWriter } from './rating-writer.ts';
import { StudyQuestions } from './study-questions.ts';

export type StorableEntry = Exclude<ImportEntry, { kind: 'progress' }>;

/** Stores what readers yield, one committed batch at a time, and keeps the count. */
export class EntryWriter {
  summary: ImportSummary = {
    imported: 0,
    duplicates: 0,
    labels: 0,
    verdicts: 0,
    duplicateLabels: 0,
    duplicateVerdicts: 0,
    conflicts: 0,
    repeats: 0,
    looseItems: 0,
    formats: [],
    rejected: [],
    warnings: [],
    skipped: [],
  };
  private readonly db: Connection;
  private readonly importKey: number;
  private readonly questions: StudyQuestions;
  private readonly ratings: RatingWriter;

  constructor(db: Connection, name: string, options: ImportOptions) {
    this.db = db;
    this.importKey = recordImport(db, name, options);
    this.questions = new StudyQuestions(db);
    this.ratings = new RatingWriter(db, this.questions, this.importKey);
  }

  write(batch: StorableEntry[]): void {
    const committed = { ...this.summary };
    try {
      this.db.write(() => {
        for (const entry of batch) this.store(entry);
      });
    } catch (error) {
      // The batch was rolled back, so it must not be counted.
      this.summary = committed;
      throw error;
    }
  }

  /** Ratings may have come before their transcripts. The order of imports must not matter. */
  attachLooseRatings(): void {
    this.db.write(() => {
      for (const loose of listLooseItems(this.db)) {
        const [trajectory, rival] = trajectoriesNamed(this.db, loose.id);
        if (!trajectory || rival) continue;
        absorbLooseItem(this.db, loose, trajectory);
        rebuildStandings(this.db, trajectory.key);
      }
    });
  }

  private store(entry: StorableEntry): void {
    if (entry.kind === 'trajectory') this.storeTrajectory(entry);
    else if (entry.kind === 'ratings') this.storeRatedItem(entry);
    else if (entry.kind === 'rejected') this.reject(entry, entry.reason);
    else if (entry.kind === 'skipped') {
      this.summary.skipped.push({ file: entry.file, reason: entry.reason });
    } else if (entry.kind === 'warning') {
      this.summary.warnings.push({ file: entry.file, message: entry.message });
    } else {
      if (entry.rubric) this.questions.suggest(BUILT_IN_RUBRICS[entry.rubric]);
      this.questions.add({ name: basename(entry.file), questions: entry.questions });
    }
  }

  private storeTrajectory(entry: TrajectoryEntry): void {
    this.questions.suggest(BUILT_IN_RUBRICS[entry.rubric ?? 'safety']);
    const { item, isNew } = storeTrajectory(this.db, entry, this.importKey);
    if (isNew) enqueue(this.db, { id: ALL_QUEUE, reason: 'all' }, item, 1);
    else claim(this.db, 'items', item.key, this.importKey);
    this.summary[isNew ? 'imported' : 'duplicates'] += 1;
    if (isNew && sharesSourceKey(this.db, item)) this.summary.repeats += 1;
    this.storeRatings(item, entry);
  }

  private storeRatedItem(entry: RatingsEntry): void {
    const [named, rival] = trajectoriesNamed(this.db, entry.item);
    if (named && rival) {
      const examples = `${named.sourceKey} and ${rival.sourceKey}`;
      const advice = 'Name one by its id, or as run/task.';
      this.reject(entry, `"${entry.item}" fits several trajectories: ${examples}. ${advice}`);
      return;
    }
    const known = named ?? findItem(this.db, entry.item);
    if (!known) this.summary.looseItems += 1;
    else if (!named) claim(this.db, 'items', known.key, this.importKey);
    this.storeRatings(known ?? storeLooseItem(this.db, entry, this.importKey), entry);
  }

  private storeRatings(item: ItemRef, entry: TrajectoryEntry | RatingsEntry): void {
    const { summary, ratings } = this;
    if (!summary.formats.includes(entry.format)) summary.formats.push(entry.format);
    for (const label of entry.labels) {
      const fault = ratings.faultIn([...label.answers, ...(label.revised ?? [])], item.stepCount);
      if (fault) {
        this.reject(entry, `${label.rater}'s label was left out: ${fault}.`);
        continue;
      }
      const outcome = ratings.storeLabel(item, label);
      summary[outcome === 'duplicate' ? 'duplicateLabels' : 'labels'] += 1;
      if (outcome === 'conflict') summary.conflicts += 1;
    }
    for (const verdict of entry.verdicts) {
      const fault = ratings.faultIn(verdict.answers, item.stepCount);
      if (fault) this.reject(entry, `${verdict.judge}'s verdict was left out: ${fault}.`);
      else if (ratings.storeVerdict(item, verdict) === 'stored') summary.verdicts += 1;
      else summary.duplicateVerdicts += 1;
    }
  }

  private reject({ file, location }: Place, reason: string): void {
    this.summary.rejected.push({ file, location, reason });
  }
}
