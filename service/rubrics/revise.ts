import type { HistoryEntry, Proposal, Revision } from '../../core/contract/rubrics.ts';
import { ConcordError } from '../../core/errors.ts';
import { exampleItems } from '../../core/rubric.ts';
import { compareVersions } from '../../core/rubric-editing/compare.ts';
import type { Connection } from '../../db/connection.ts';
import { findItem } from '../../db/items.ts';
import {
  countAnswers,
  countGoldAnswering,
  countLabelsByRubric,
  countPacketsOut,
  countWaiting,
} from '../../db/rubric-use.ts';
import { currentRubric, rubricHistory } from '../../db/rubrics.ts';
import { changesIn, installRubric, numberMeanings } from '../study/adopt-rubric.ts';

function proposed(db: Connection, proposal: Proposal) {
  if ('rubric' in proposal) {
    const changes = changesIn(db, proposal.rubric, proposal.newMeanings);
    return { changes, rubric: numberMeanings(db, proposal.rubric, changes) };
  }
  const rubric = rubricHistory(db).find(({ id }) => id === proposal.restore);
  if (!rubric) throw new ConcordError('not-found', 'The rubric has no such version.');
  const changes = compareVersions(currentRubric(db), rubric, 'restored', countAnswers(db));
  return { changes, rubric };
}

/** Saves the proposal, and says what came of it. Use it inside a write. */
export function revise(db: Connection, proposal: Proposal): Revision {
  const before = currentRubric(db);
  const { changes, rubric } = proposed(db, proposal);
  installRubric(db, rubric);
  const { id, version } = currentRubric(db);
  const renewed = changes.questions.filter(
    ({ newMeaning }) => newMeaning && newMeaning !== 'restored',
  );
  return {
    ...changes,
    isChanged: id !== before.id,
    version,
    waiting: countWaiting(db),
    gold: countGoldAnswering(
      db,
      renewed.map((question) => question.id),
    ),
    packetsOut: countPacketsOut(db),
    missingExamples: exampleItems(rubric).filter((item) => !findItem(db, item)?.stepCount).length,
  };
}

export function readHistory(db: Connection): HistoryEntry[] {
  const labels = countLabelsByRubric(db);
  return rubricHistory(db).map((rubric, index, history) => {
    const before = history[index + 1];
    const changes = before ? compareVersions(before, rubric, 'chosen') : null;
    return { rubric, labels: labels.get(rubric.id) ?? 0, changes };
  });
}
