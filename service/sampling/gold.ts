import type { Result } from '../../core/contract/index.ts';
import type { GoldCounts } from '../../core/contract/sampling.ts';
import { describeValue } from '../../core/model/answers.ts';
import { missingGoldAnswers } from '../../core/sampling/gold.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { readListedItems, readRequest } from '../../db/library/library.ts';
import { currentRubric } from '../../db/rubrics/rubrics.ts';
import { listUnfinished, withdraw } from '../../db/sampling/assignments.ts';
import { type GoldItem, listGold, removeGold } from '../../db/sampling/gold.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { Viewer } from '../access/viewer.ts';
import { answersTo, mainQuestion } from './main-question.ts';

export function countGold(db: Connection): GoldCounts {
  const counts = { practice: 0, hidden: 0, outdated: 0 };
  for (const { use, content } of listGold(db)) {
    if (answersTo(mainQuestion(db), content).length > 0) counts[use]++;
    if (missingGoldAnswers(content, currentRubric(db).questions).length > 0) counts.outdated++;
  }
  return counts;
}

export function viewGold(viewer: Viewer): Result<'gold.list'> {
  const { db } = viewer;
  const question = mainQuestion(db);
  const gold = listGold(db);
  const items = gold
    .flatMap(
      (each) => viewer.show('labels', each.key, viewer.labelState(each.key), () => [each]) ?? [],
    )
    .map(({ key, id, use, content }) => {
      const answers = answersTo(question, content).map(({ value }) =>
        describeValue(question, value),
      );
      const answer = [...new Set(answers)].join(', ') || null;
      const title = readRequest(db, key) || (readListedItems(db, [key])[0]?.task ?? '');
      const isOutdated = missingGoldAnswers(content, currentRubric(db).questions).length > 0;
      return { id, use, title, answer, isOutdated, note: content.note };
    });
  return { items, withheld: gold.length - items.length };
}

export function requireGold(db: Connection, id: string): GoldItem {
  const gold = listGold(db).find((each) => each.id === id);
  if (!gold) throw new ConcordError('not-found', 'That trajectory is not a gold item.');
  return gold;
}

/** Items that a plan drew stay assigned, since they were drawn whether or not they were gold. */
export function retireGold(db: Connection, { key }: GoldItem): void {
  for (const turn of listUnfinished(db, { item: key })) if (!turn.isMember) withdraw(db, turn);
  removeGold(db, key);
}
