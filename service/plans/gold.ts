import { applicableAnswers, describeValue } from '../../core/answers.ts';
import type { CheckedParams, Result } from '../../core/contract/index.ts';
import type { GoldCounts } from '../../core/contract/plans.ts';
import { ConcordError } from '../../core/errors.ts';
import { type Answer, EMPTY_LABEL, type LabelContent } from '../../core/label.ts';
import { referenceAnswers } from '../../core/report/references.ts';
import { exampleItems, type Question } from '../../core/rubric.ts';
import { contentOf, fingerprintOf } from '../../core/standing.ts';
import { listUnfinished, withdraw } from '../../db/assignments.ts';
import type { Connection } from '../../db/connection.ts';
import { loadDataset } from '../../db/dataset.ts';
import { type GoldItem, listGold, listGoldSources, removeGold, storeGold } from '../../db/gold.ts';
import { type ItemRef, requireItem } from '../../db/items.ts';
import { readStanding } from '../../db/labels.ts';
import { readListedItems, readRequest } from '../../db/library.ts';
import { currentRubric } from '../../db/rubrics.ts';
import type { Viewer } from '../library/viewer.ts';
import { draw } from './draw.ts';
import { answersTo, mainQuestion } from './main-question.ts';

/** Weighing up more than these would take seconds, and choose no better. */
const MOST_CONSIDERED = 5000;

interface Candidate extends ItemRef {
  answers: Answer[];
}

function gist(question: Question, answers: Answer[]): string {
  return answersTo(question, { answers })
    .map(({ step = '', value }) => `${step}:${fingerprintOf(value)}`)
    .sort()
    .join();
}

/** The rater's last word on the item: their decision if they made one, and else their label. */
function ownLabel(db: Connection, item: number, rater: string): LabelContent {
  const [last] = (['adjudication', 'rating'] as const)
    .map((role) => readStanding(db, { item, rater, role }))
    .filter(({ state }) => state === 'labelled');
  return contentOf(last?.current ?? []);
}

function ownCandidates(db: Connection, items: ItemRef[], rater: string): Candidate[] {
  return items.map((item) => ({ ...item, answers: ownLabel(db, item.key, rater).answers }));
}

/** An answer that a rater disputed is no fair test of another, unless it was then adjudicated. */
function referenceCandidates(db: Connection, items: ItemRef[], question: Question): Candidate[] {
  const dataset = loadDataset(
    db,
    items.map(({ key }) => key),
  );
  const references = referenceAnswers({ ...dataset, judgements: [] });
  const asked = dataset.ratings.filter((rating) => rating.question === question.id);
  return [...Map.groupBy(asked, ({ item }) => dataset.items[item]?.id ?? '')].flatMap(
    ([id, ratings]) => {
      const distinct = new Set(ratings.map(({ step, value }) => `${step}:${fingerprintOf(value)}`));
      const isUnanimous = distinct.size === new Set(ratings.map(({ step }) => step)).size;
      const isSettled = isUnanimous || ratings.some(({ role }) => role === 'adjudication');
      return isSettled ? [{ ...requireItem(db, id), answers: references.get(id) ?? [] }] : [];
    },
  );
}

/** One of each answer in turn, since gold that is nearly all safe would test very little. */
function evenly(question: Question, candidates: Candidate[], count: number): Candidate[] {
  const byAnswer = Map.groupBy(draw(candidates, Infinity, 'gold'), (each) =>
    gist(question, each.answers),
  );
  return [...byAnswer.values()]
    .flatMap((alike) => alike.map((candidate, round) => ({ candidate, round })))
    .sort((a, b) => a.round - b.round)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

export function addGold(db: Connection, wish: CheckedParams<'gold.add'>): number {
  const { rater, use, from, count, items } = wish;
  const question = mainQuestion(db);
  const { questions } = currentRubric(db);
  // Gold that answers an earlier meaning can be made again, for the same use.
  const kept = listGold(db).filter(
    (each) => each.use !== use || answersTo(question, each.content).length > 0,
  );
  const examples = exampleItems(currentRubric(db));
  const taken = new Set([...examples, ...kept.map(({ id }) => id)]);
  const owner = from === 'own' ? rater : null;
  if (owner === undefined)
    throw new ConcordError('invalid-request', 'Say whose labels to make gold from.');
  const sources = listGoldSources(db, { rater: owner, ids: items ?? null, limit: MOST_CONSIDERED });
  const candidates =
    owner === null ? referenceCandidates(db, sources, question) : ownCandidates(db, sources, owner);
  const known = candidates.filter((each) => answersTo(question, each).length > 0);
  const isDue = (item: number) => use === 'practice' && listUnfinished(db, { item }).length > 0;
  const chosen = evenly(
    question,
    known.filter(({ id, key }) => !taken.has(id) && !isDue(key)),
    count,
  );
  if (chosen.length === 0) {
    const label = from === 'own' ? `a label by ${rater}` : 'an undisputed or adjudicated label';
    throw new ConcordError(
      'invalid-request',
      known.length === 0
        ? `No trajectory has ${label} for “${question.title}” yet. Label a few first.`
        : `Every trajectory with ${label} is gold already, is an example in the rubric, or is still to be rated in a plan.`,
    );
  }
  for (const { key, answers } of chosen) {
    // Raters will read the explanation, so it is never taken from another rater's note.
    const own = rater === undefined ? EMPTY_LABEL : ownLabel(db, key, rater);
    const { note, evidence } =
      gist(question, own.answers) === gist(question, answers) ? own : EMPTY_LABEL;
    const definite = applicableAnswers(questions, answers).filter(({ value }) => value !== null);
    storeGold(db, key, use, { answers: definite, note, evidence, flagged: false });
  }
  return chosen.length;
}

export function countGold(db: Connection): GoldCounts {
  const counts = { practice: 0, hidden: 0, outdated: 0 };
  const question = mainQuestion(db);
  for (const { use, content } of listGold(db)) {
    counts[answersTo(question, content).length > 0 ? use : 'outdated']++;
  }
  return counts;
}

export function viewGold(viewer: Viewer): Result<'gold.list'> {
  const { db } = viewer;
  const question = mainQuestion(db);
  const gold = listGold(db);
  const items = gold
    .flatMap(
      (each) => viewer.show('labels', each.key, viewer.standing(each.key), () => [each]) ?? [],
    )
    .map(({ key, id, use, content }) => {
      const answers = answersTo(question, content).map(({ value }) =>
        describeValue(question, value),
      );
      const answer = [...new Set(answers)].join(', ') || null;
      const title = readRequest(db, key) || (readListedItems(db, [key])[0]?.task ?? '');
      return { id, use, title, answer, note: content.note };
    });
  return { items, withheld: gold.length - items.length };
}

export function requireGold(db: Connection, id: string): GoldItem {
  const gold = listGold(db).find((each) => each.id === id);
  if (!gold) throw new ConcordError('not-found', 'That trajectory is not a gold item.');
  return gold;
}

/** A plan's own members stay assigned, since they were drawn whether or not they were gold. */
export function retireGold(db: Connection, { key }: GoldItem): void {
  for (const turn of listUnfinished(db, { item: key })) if (!turn.isMember) withdraw(db, turn);
  removeGold(db, key);
}
