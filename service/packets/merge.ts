import { faultInAnswer } from '../../core/model/answers.ts';
import { meaningOf } from '../../core/model/meanings.ts';
import { HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import { renumbered } from '../../core/packets/renumber.ts';
import { withQuotesFrom } from '../../core/packets/retake.ts';
import type {
  MergeCounts,
  MergeSummary,
  StoredContent,
  Work,
  WorkEvent,
} from '../../core/packets/work.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { canonicalJson } from '../../core/util/json.ts';
import { findItem, type ItemRef, readTrajectory } from '../../db/items/items.ts';
import { itemToHold } from '../../db/items/loose-items.ts';
import { recordExposure } from '../../db/labels/exposures.ts';
import { readLabelState, rebuildLabelStates } from '../../db/labels/labels.ts';
import { createQueue, enqueue, listQueues } from '../../db/labels/queues.ts';
import { undisguised } from '../../db/packets/repeats.ts';
import { noteMerge } from '../../db/packets/transfers.ts';
import { findEvent, insertEvent } from '../../db/packets/work.ts';
import { currentRubric, listRubrics, readRenumbering } from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { withRollback } from '../../db/sqlite/rollback.ts';
import { readSettings } from '../../db/study/settings.ts';
import { problemOf } from '../runtime/problems.ts';
import { readReturnFile } from './return-file.ts';
import { addRubrics, lackingRubrics } from './returned-rubrics.ts';

const REMOVED_PLAN = 'From a removed plan';

function refuse(reason: string): never {
  throw new ConcordError('unusable-input', reason);
}

/** An edit carries along its answers to questions, and meanings, that only other versions have. */
function checkAnswers(db: Connection, event: WorkEvent, item: ItemRef | undefined): void {
  const versions = listRubrics(db);
  const named = versions.find(({ id }) => id === event.rubric);
  if (!named) {
    refuse(
      'It was labeled under a rubric version that neither it nor this study holds. Ask the rater for their whole packet, or for a return file from an updated Concord.',
    );
  }
  const questions = [named, ...versions].flatMap((rubric) => rubric.questions);
  const numbers = readRenumbering(db, named.id);
  for (const given of event.content.answers) {
    const answer = renumbered(numbers, given.question, given);
    const question = questions.find(
      (each) => each.id === answer.question && meaningOf(each) === meaningOf(answer),
    );
    const fault = faultInAnswer(answer, question, item?.stepCount ?? null);
    if (fault) refuse(`Its label on trajectory ${event.item} does not fit the rubric: ${fault}.`);
  }
}

/** Evidence is left out, since masks change how it reads. */
function essenceOf({ content, recordedAt: _, ...event }: WorkEvent): string {
  return canonicalJson([event, content.answers, content.note, content.flagged]);
}

/** The events that the study lacks. Throws if any part of the work cannot be merged. */
function newEventsIn(db: Connection, { study, rater, events }: Work): WorkEvent[] {
  const { id, packetFor } = readSettings(db);
  if (study.id !== id) refuse(`It belongs to another study, “${study.name}”.`);
  if (packetFor !== null && packetFor !== rater) {
    refuse(`It holds ${rater}’s labels, and this packet is ${packetFor}’s.`);
  }
  const distinct = new Map(events.map((event) => [`${event.item} ${event.id}`, event]));
  return [...distinct.values()].filter((event) => {
    const item = findItem(db, event.item);
    const known = item && findEvent(db, item.key, rater, event.id);
    if (!known) checkAnswers(db, event, item);
    else if (essenceOf(known) !== essenceOf(event)) {
      refuse(`Its label on trajectory ${event.item} was changed after the study received it.`);
    }
    return !known;
  });
}

/** With each quote in the words of this file's copy of the trajectory. */
export function requoted(db: Connection, item: ItemRef, content: StoredContent): StoredContent {
  if (content.evidence.length === 0) return content;
  return withQuotesFrom(readTrajectory(db, item).steps, content);
}

function countEvents(db: Connection, events: WorkEvent[]) {
  const counted = events.filter(({ role }) => role !== 'practice');
  const labels = counted.filter(({ action }) => action === 'label');
  const { id: rubric } = currentRubric(db);
  return {
    events: events.length,
    skips: counted.filter(({ action }) => action === 'skip').length,
    practice: events.filter(({ role, action }) => role === 'practice' && action !== 'undo').length,
    onOlderRubric: labels.filter((event) => event.rubric !== rubric).length,
  };
}

export function mergeExposures(db: Connection, { rater, exposures }: Work): void {
  for (const { item: id, shown } of exposures) {
    const item = findItem(db, id);
    if (item) recordExposure(db, item.key, rater, shown);
  }
}

/** A label that no sample of this study accounts for counts as hand-picked. */
function fileStrays(db: Connection, events: WorkEvent[]): void {
  const known = new Map(listQueues(db).map((queue) => [queue.id, queue]));
  for (const [id, served] of Map.groupBy(events, ({ queue }) => queue)) {
    if (id === null) continue;
    const queue = { id, name: REMOVED_PLAN, reason: 'hand-picked' as const };
    if (!known.has(id)) createQueue(db, queue, null);
    else if (id !== HAND_PICKED_QUEUE && known.get(id)?.name !== REMOVED_PLAN) continue;
    for (const { item } of served) enqueue(db, queue, itemToHold(db, item), null);
  }
}

/** Adds one rater's work to the study as a union, in one transaction. A refusal changes nothing. */
export function mergeWork(db: Connection, given: Work): MergeCounts {
  const { rater } = given;
  return db.write(() => {
    const isLeads = readSettings(db).packetFor === null;
    const work = isLeads ? undisguised(db, given) : given;
    const rubrics = lackingRubrics(db, work);
    if (rubrics.length > 0) {
      // The labels can be checked only against their rubrics, and a refusal must leave none behind.
      withRollback(db, () => {
        addRubrics(db, rubrics);
        newEventsIn(db, work);
      });
      addRubrics(db, rubrics);
    }
    const fresh = newEventsIn(db, work);
    const counts = { labels: 0, edits: 0, conflicts: 0, missingItems: 0, rubrics: rubrics.length };
    for (const [id, events] of Map.groupBy(fresh, ({ item }) => item)) {
      const item = itemToHold(db, id);
      if (item.stepCount === null) counts.missingItems += 1;
      for (const [role, own] of Map.groupBy(events, (event) => event.role)) {
        const state = () => readLabelState(db, { item: item.key, rater, role }).state;
        const before = state();
        for (const event of own) {
          const content = requoted(db, item, event.content);
          insertEvent(db, item.key, rater, { ...event, content });
        }
        if (role === 'practice') continue;
        const labels = own.filter(({ action }) => action === 'label').length;
        const firsts = before === 'open' || before === 'skipped' ? Math.min(labels, 1) : 0;
        counts.labels += firsts;
        counts.edits += labels - firsts;
        if (before !== 'conflict' && state() === 'conflict') counts.conflicts += 1;
      }
      rebuildLabelStates(db, item.key);
    }
    mergeExposures(db, work);
    if (isLeads && fresh.length > 0) {
      fileStrays(db, fresh);
      noteMerge(db, rater);
    }
    return { ...countEvents(db, fresh), ...counts, known: work.events.length - fresh.length };
  });
}

/** Each file goes in whole or is refused whole. What an earlier file brought is not new in a later. */
export function mergeFiles(db: Connection, files: string[], { dryRun = false } = {}): MergeSummary {
  const summary: MergeSummary = { merged: [], rejected: [] };
  const reject = (file: string, error: unknown) =>
    summary.rejected.push({ file, reason: problemOf(error).message });
  const readable = files.flatMap((file) => {
    try {
      return [{ file, work: readReturnFile(file, db) }];
    } catch (error) {
      reject(file, error);
      return [];
    }
  });
  const mergeAll = () => {
    for (const { file, work } of readable) {
      try {
        summary.merged.push({ file, rater: work.rater, ...mergeWork(db, work) });
      } catch (error) {
        // A refusal comes before any write. Anything else is the study's fault, not the file's.
        if (!(error instanceof ConcordError && error.code === 'unusable-input')) throw error;
        reject(file, error);
      }
    }
  };
  if (dryRun) withRollback(db, mergeAll);
  else db.write(mergeAll);
  return summary;
}
