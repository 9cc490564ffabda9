import type { HistoryEntry, Proposal, Revision } from '../../core/contract/rubrics.ts';
import { exampleItems, type Rubric, type RubricVersion } from '../../core/model/rubric.ts';
import { compareRubrics, compareVersions } from '../../core/rubrics/compare.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { findItem } from '../../db/items/items.ts';
import { listRatersWithPackets } from '../../db/packets/transfers.ts';
import {
  currentRubric,
  listQuestions,
  listReturnedRubrics,
  readMeanings,
  rubricHistory,
} from '../../db/rubrics/rubrics.ts';
import {
  countAnswers,
  countGoldAnswering,
  countLabelsByRubric,
  countWaiting,
  listJudgesAnswering,
  mayHaveAnswers,
} from '../../db/rubrics/use.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { Snapshot } from '../../db/sqlite/snapshot.ts';
import { changesIn, installRubric, numberMeanings } from '../study/adopt-rubric.ts';

/**
 * Brings an old version back. Answers given since may not fit it, such as those with a newer
 * option.
 */
function restored(db: Connection, old: Rubric) {
  const [meanings, known] = [readMeanings(db), listQuestions(db)];
  const latest = old.questions.map((question) => {
    const id = meanings.idOf(question.id, question.meaning);
    return { ...(known.find((each) => each.id === id) ?? question), id: question.id };
  });
  const answers = countAnswers(db);
  const study = {
    known: [],
    answers,
    chosen: [],
    isAnswered: (id: string) => mayHaveAnswers(db, id),
  };
  const { questions: fits } = compareRubrics({ ...old, questions: latest }, old, study);
  const mismatch = (id: string) => fits.find((each) => each.id === id)?.newMeaning;
  const questions = old.questions.map((question) =>
    mismatch(question.id) ? { ...question, meaning: meanings.next(question.id) } : question,
  );
  const rubric = { ...old, questions };
  const reasonFor = (id: string) => mismatch(id) ?? 'restored';
  return { rubric, changes: compareVersions(currentRubric(db), rubric, reasonFor, answers) };
}

function listVersions(db: Connection): RubricVersion[] {
  return [...rubricHistory(db), ...listReturnedRubrics(db)];
}

function proposed(db: Connection, proposal: Proposal) {
  if ('rubric' in proposal) {
    const changes = changesIn(db, proposal.rubric, proposal.newMeanings);
    return { changes, rubric: numberMeanings(db, proposal.rubric, changes) };
  }
  const old = listVersions(db).find(({ id }) => id === proposal.restore);
  if (!old) throw new ConcordError('not-found', 'The rubric has no such version.');
  return restored(db, old);
}

/** Saves the proposed rubric, and returns what changed. Use it inside a write. */
export function revise(db: Connection, proposal: Proposal): Revision {
  const before = currentRubric(db);
  const { changes, rubric } = proposed(db, proposal);
  installRubric(db, rubric);
  const { id, version } = currentRubric(db);
  const renewed = changes.questions
    .filter(({ newMeaning }) => newMeaning && newMeaning !== 'restored')
    .map((question) => question.id);
  return {
    ...changes,
    isChanged: id !== before.id,
    version,
    waiting: countWaiting(db),
    gold: countGoldAnswering(db, renewed),
    judges: listJudgesAnswering(db, renewed),
    packetsOut: listRatersWithPackets(db).length,
    missingExamples: exampleItems(rubric).filter((item) => !findItem(db, item)?.stepCount).length,
  };
}

/** Saves the rubric into copies of the tables that it changes, so a preview cannot differ. */
export function previewRevision(proposal: Proposal, { db }: { db: Snapshot }): Revision {
  db.shadow(['study', 'rubrics', 'label_states', 'queue_positions']);
  return revise(db, proposal);
}

export function readHistory(db: Connection): HistoryEntry[] {
  const labels = countLabelsByRubric(db);
  const returned = listReturnedRubrics(db);
  return listVersions(db).map((rubric, _, versions) => {
    const before = versions.find(({ id }) => id === rubric.follows);
    const changes = before ? compareVersions(before, rubric, () => 'chosen') : null;
    return {
      rubric,
      labels: labels.get(rubric.id) ?? 0,
      isReturned: returned.includes(rubric),
      changes,
    };
  });
}
