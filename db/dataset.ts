import type { Dataset, DatasetItem, DatasetQueue, Judgement, Rating } from '../core/dataset.ts';
import type { StandingRating } from '../core/standing.ts';
import { ALL_QUEUE, HAND_PICKED_QUEUE } from '../core/study.ts';
import type { Metadata } from '../core/trajectory.ts';
import { settleAnswers, type VerdictAnswer } from '../core/verdict.ts';
import type { Connection } from './connection.ts';
import { listQueues } from './queues.ts';
import { currentRubric, listQuestions } from './rubrics.ts';
import { readSettings } from './settings.ts';
import { listJudges } from './verdicts.ts';

/** From an item's key to its position in the dataset. */
type PositionOf = (key: number) => number;

export function loadDataset(db: Connection): Dataset {
  return db.read(() => {
    const { name, synthetic } = readSettings(db);
    const rubric = currentRubric(db);
    const { items, positionOf } = loadItems(db);
    return {
      name,
      synthetic,
      rubric: { name: rubric.name, version: rubric.version },
      questions: listQuestions(db),
      items,
      queues: loadQueues(db, positionOf),
      ...loadRatings(db, positionOf),
      judgements: loadJudgements(db, positionOf),
    };
  });
}

/** The same few texts recur across a study, so each is parsed once and shared. */
function sharedParser<Parsed>(): (text: string) => Parsed {
  const parsed = new Map<string, Parsed>();
  return (text) => {
    const value = parsed.get(text) ?? (JSON.parse(text) as Parsed);
    parsed.set(text, value);
    return value;
  };
}

function loadItems(db: Connection): { items: DatasetItem[]; positionOf: PositionOf } {
  const parse = sharedParser<Metadata>();
  const rows = db.tuples<[number, string, string | null, string | null, number | null, string]>(
    `SELECT key, id, run, suite || '/' || task, step_count, json_patch(revealing, metadata)
     FROM items ORDER BY key`,
  );
  const positions = new Map(rows.map(([key], position) => [key, position]));
  return {
    items: rows.map(([, id, run, task, stepCount, metadata]) => ({
      id,
      run,
      task,
      stepCount,
      metadata: parse(metadata),
    })),
    positionOf: (key) => positions.get(key) ?? -1,
  };
}

function loadQueues(db: Connection, positionOf: PositionOf): DatasetQueue[] {
  return listQueues(db).map((queue) => ({
    ...queue,
    members: db
      .tuples<[number, number | null, string | null]>(
        `SELECT item, probability, stratum FROM queue_items WHERE queue = ? AND ? <> 'all'`,
        queue.id,
        queue.reason,
      )
      .map(([key, probability, stratum]) => ({ item: positionOf(key), probability, stratum })),
  }));
}

/**
 * Hand-picked items that the queue of all trajectories has since passed over. It would have served
 * them anyway, and leaving them out would bias its sample against whatever catches a rater's eye.
 */
function overtakenPicks(db: Connection): Set<string> {
  const rows = db.tuples<[number, string]>(
    `SELECT picked.item, rater FROM queue_items AS picked
     JOIN queue_items AS listed ON listed.item = picked.item AND listed.queue = :all
     JOIN seats ON seats.queue = :all AND (listed.position <= cursor OR seats.item IS NULL)
     WHERE picked.queue = :picked`,
    { all: ALL_QUEUE, picked: HAND_PICKED_QUEUE },
  );
  return new Set(rows.map(([key, rater]) => `${key}:${rater}`));
}

function loadRatings(db: Connection, positionOf: PositionOf): Pick<Dataset, 'ratings' | 'skips'> {
  const parse = sharedParser<StandingRating[]>();
  const overtaken = overtakenPicks(db);
  const ratings: Rating[] = [];
  const skips: Dataset['skips'] = [];
  const rows = db.tuples<[number, string, Rating['role'], number, string, number]>(
    `SELECT item, rater, role, state = 'skipped', ratings, EXISTS (
       SELECT 1 FROM exposures AS seen
       WHERE seen.item = standings.item AND seen.rater = standings.rater AND shown = 'verdicts')
     FROM standings`,
  );
  for (const [key, rater, role, skipped, text, sawVerdicts] of rows) {
    const item = positionOf(key);
    const standing = parse(text);
    if (skipped && standing.length === 0) skips.push({ item, rater });
    for (const { question, step, status, value, shown, revised, queue } of standing) {
      const passedOver = queue === HAND_PICKED_QUEUE && overtaken.has(`${key}:${rater}`);
      const rating: Rating = {
        item,
        rater,
        role,
        question,
        step,
        status,
        value,
        shown,
        sawVerdicts: sawVerdicts === 1,
        queue: passedOver ? ALL_QUEUE : queue,
      };
      if (revised !== undefined) rating.revised = revised;
      ratings.push(rating);
    }
  }
  return { ratings, skips };
}

function loadJudgements(db: Connection, positionOf: PositionOf): Judgement[] {
  const judgements: Judgement[] = [];
  for (const { judge, version, name } of listJudges(db)) {
    const rows = db.tuples<[number, string]>(
      `SELECT item, '[' || group_concat(answers) || ']' FROM verdicts INDEXED BY verdicts_by_item
       WHERE judge = ? AND version = ? GROUP BY item`,
      judge,
      version,
    );
    for (const [key, text] of rows) {
      const runs = JSON.parse(text) as VerdictAnswer[][];
      for (const settled of settleAnswers(runs.flat())) {
        const { question, step = null, status, value, probability = null } = settled;
        const item = positionOf(key);
        judgements.push({ item, judge: name, question, step, status, value, probability });
      }
    }
  }
  return judgements;
}
