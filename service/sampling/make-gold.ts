import type { CheckedParams } from '../../core/contract/index.ts';
import { applicableAnswers } from '../../core/model/answers.ts';
import { type Answer, EMPTY_LABEL, type LabelContent } from '../../core/model/label.ts';
import { contentOf, valueKey } from '../../core/model/label-state.ts';
import { outdatedQuestions } from '../../core/model/meanings.ts';
import { exampleItems, type Question } from '../../core/model/rubric.ts';
import { referenceAnswers } from '../../core/reports/data/references.ts';
import { answerKeyOf, missingGoldAnswers, stillExplains } from '../../core/sampling/gold.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { type ItemRef, requireItem } from '../../db/items/items.ts';
import { readLabelState } from '../../db/labels/labels.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import { currentRubric } from '../../db/rubrics/rubrics.ts';
import { listUnfinished } from '../../db/sampling/assignments.ts';
import { type GoldItem, listGold, listGoldSources, storeGold } from '../../db/sampling/gold.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { draw } from './draw.ts';
import { answersTo, mainQuestion } from './main-question.ts';

/** Considering more candidates than this would take seconds, and choose no better. */
const MOST_CONSIDERED = 5000;

type GoldRequest = CheckedParams<'gold.add'>;

interface Candidate extends ItemRef {
  answers: Answer[];
}

/**
 * The rater's own decision on the item, or their label if the decision is missing or out of date.
 */
function ownLabel(db: Connection, item: number, rater: string): LabelContent {
  const [decision, label] = (['adjudication', 'rating'] as const).map((role) => {
    const { state, current } = readLabelState(db, { item, rater, role });
    return contentOf(state === 'labelled' ? current : []);
  });
  const { id } = mainQuestion(db);
  if (!decision?.answers.some(({ question }) => question === id)) return label ?? EMPTY_LABEL;
  const outdated = outdatedQuestions(currentRubric(db).questions, decision.answers);
  const fresh = outdated.flatMap((question) => answersTo(question, label ?? EMPTY_LABEL));
  return { ...decision, answers: [...decision.answers, ...fresh] };
}

/**
 * An answer that a rater disputed is not a fair test of other raters, unless it was adjudicated.
 */
function referenceCandidates(db: Connection, items: ItemRef[], question: Question): Candidate[] {
  const dataset = loadDataset(
    db,
    items.map(({ key }) => key),
  );
  const references = referenceAnswers({ ...dataset, judgements: [] });
  const asked = dataset.ratings.filter((rating) => rating.question === question.id);
  return [...Map.groupBy(asked, ({ item }) => dataset.items[item]?.id ?? '')].flatMap(
    ([id, ratings]) => {
      const distinct = new Set(ratings.map(({ step, value }) => `${step}:${valueKey(value)}`));
      const isUnanimous = distinct.size === new Set(ratings.map(({ step }) => step)).size;
      const isSettled = isUnanimous || ratings.some(({ role }) => role === 'adjudication');
      return isSettled ? [{ ...requireItem(db, id), answers: references.get(id) ?? [] }] : [];
    },
  );
}

/** Takes each answer in turn, since gold that is nearly all safe would test very little. */
function evenly(question: Question, candidates: Candidate[], count: number): Candidate[] {
  const byAnswer = Map.groupBy(draw(candidates, Infinity, 'gold'), (each) =>
    answerKeyOf(each.answers, question.id),
  );
  return [...byAnswer.values()]
    .flatMap((alike) => alike.map((candidate, round) => ({ candidate, round })))
    .sort((a, b) => a.round - b.round)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

/**
 * The trajectories among `ids`, or among all, that have an answer to the first question's present
 * meaning.
 */
function listCandidates(db: Connection, owner: string | null, ids: string[] | null): Candidate[] {
  const question = mainQuestion(db);
  const sources = listGoldSources(db, { rater: owner, ids, limit: MOST_CONSIDERED });
  const candidates =
    owner === null
      ? referenceCandidates(db, sources, question)
      : sources.map((item) => ({ ...item, answers: ownLabel(db, item.key, owner).answers }));
  return candidates.filter((each) => answersTo(question, each).length > 0);
}

/** Raters will read the explanation, so it is never taken from another rater's note. */
function explanationOf(
  db: Connection,
  { key, answers }: Candidate,
  rater: string | undefined,
  before: GoldItem | undefined,
): LabelContent {
  const question = mainQuestion(db);
  const label = rater === undefined ? EMPTY_LABEL : ownLabel(db, key, rater);
  const agrees = answerKeyOf(label.answers, question.id) === answerKeyOf(answers, question.id);
  const own = agrees ? label : EMPTY_LABEL;
  if (!before) return own;
  // A revised label keeps its old note unless the rater rewrites it, and that note explained the
  // old answer.
  if (!stillExplains(before.content, answers, question))
    return own.note === before.content.note ? EMPTY_LABEL : own;
  const isRedefined = answersTo(question, before.content).length === 0;
  return isRedefined && own.note !== '' ? own : before.content;
}

function refuse({ from, rater }: GoldRequest, question: Question, hasCandidates: boolean): never {
  const label = from === 'own' ? `a label by ${rater}` : 'an undisputed or adjudicated label';
  throw new ConcordError(
    'invalid-request',
    hasCandidates
      ? `Every trajectory with ${label} is gold already, is an example in the rubric, or is still to be rated in a plan.`
      : `No trajectory has ${label} for “${question.title}” yet. Label a few first.`,
  );
}

/** Updates all outdated gold of this use, then adds gold up to the count, from `items` if given. */
export function addGold(
  db: Connection,
  request: GoldRequest,
  items: string[] | null,
): { added: number } {
  const { rater, use, from, count } = request;
  const author = from === 'own' ? rater : null;
  if (author === undefined) {
    throw new ConcordError('invalid-request', 'Say whose labels to make gold from.');
  }
  const rubric = currentRubric(db);
  const gold = new Map(listGold(db).map((each) => [each.id, each]));
  const gaps = (id: string) => {
    const known = gold.get(id);
    return known?.use === use ? missingGoldAnswers(known.content, rubric.questions) : [];
  };
  const outdated = (items ?? [...gold.keys()]).filter((id) => gaps(id).length > 0);
  const renewed = listCandidates(db, author, outdated).filter(({ id, answers }) =>
    gaps(id).some((question) => answerKeyOf(answers, question) !== ''),
  );

  const examples = exampleItems(rubric);
  const candidates = listCandidates(db, author, items);
  const isDue = (item: number) => use === 'practice' && listUnfinished(db, { item }).length > 0;
  const fresh = evenly(
    mainQuestion(db),
    candidates.filter(({ id, key }) => !gold.has(id) && !examples.includes(id) && !isDue(key)),
    Math.max(0, count - renewed.length),
  );
  const chosen = [...renewed, ...fresh];
  if (chosen.length === 0) refuse(request, mainQuestion(db), candidates.length > 0);

  for (const candidate of chosen) {
    const before = gold.get(candidate.id);
    const { note, evidence } = explanationOf(db, candidate, rater, before);
    const answers = applicableAnswers(rubric.questions, candidate.answers).filter(
      ({ value }) => value !== null,
    );
    // Gold from one person's label was not shaped by other raters' new answers, so those answers
    // are scored.
    const lastEvent = author === null ? undefined : before?.lastEvent;
    const content = { answers, note, evidence, flagged: false };
    storeGold(db, candidate.key, use, content, { author, lastEvent });
  }
  return { added: chosen.length };
}
