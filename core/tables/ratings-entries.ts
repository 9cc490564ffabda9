import { ConcordError, messageOf } from '../errors.ts';
import type { ImportEntry, ImportedLabel, ImportOptions } from '../import/entries.ts';
import type { Question } from '../rubric.ts';
import { type Verdict, type VerdictAnswer, verdictSchema } from '../verdict.ts';
import { chooseQuestion } from './choose-question.ts';
import type { ImportQuestions } from './import-questions.ts';
import { type Asked, type HumanRow, readHumanRow, readJudgeRow } from './read-answer.ts';
import type { Ratings, RawRating } from './read-ratings.ts';
import { readValue } from './read-value.ts';
import { fold, foldCase, foldName } from './spelling.ts';

/**
 * Turns the tables of one import into entries. They are read together because one rater's file
 * may lack a category that another's has.
 */
export function* ratingsEntries(
  tables: Ratings[],
  book: ImportQuestions,
  options: ImportOptions,
): Generator<ImportEntry> {
  const all = tables.flatMap(({ ratings }) => ratings);
  unifySpellings(all, 'rater', foldCase);
  unifySpellings(all, 'question', foldName);
  const questions = new Map<string, Asked | string>();
  const byQuestion = Map.groupBy(all, ({ question }) => question);
  for (const [name, ratings] of byQuestion) {
    try {
      const question = chooseQuestion(name, ratings, book, options, byQuestion.size === 1);
      questions.set(name, {
        question,
        read: memoize((text) => readValue(question, text, options.positive)),
      });
    } catch (error) {
      if (!(error instanceof ConcordError)) throw error;
      questions.set(name, error.message);
    }
  }

  for (const table of tables) {
    const { file, ratings, faults } = table;
    for (const fault of faults) yield { kind: 'rejected', file, ...fault };
    const used: Question[] = [];
    for (const [name, rows] of Map.groupBy(ratings, ({ question }) => question)) {
      const asked = questions.get(name);
      if (typeof asked === 'object') used.push(asked.question);
      else {
        const lost = rows.length === 1 ? 'This rating was' : `${rows.length} ratings were`;
        const location = rows[0]?.location ?? 'file';
        yield { kind: 'rejected', file, location, reason: `${asked}. ${lost} left out` };
      }
    }
    yield* book.use(file, used);
    for (const [item, rows] of Map.groupBy(ratings, (rating) => rating.item)) {
      yield* itemEntries(table, item, rows, questions);
    }
  }
}

/** One rater's rows on one item, with no question answered twice. */
interface Sitting {
  first: RawRating;
  subjects: Set<string>;
  human: HumanRow[];
  judged: { rating: RawRating; answer: VerdictAnswer }[];
}

function* itemEntries(
  { file, format, items }: Ratings,
  item: string,
  ratings: RawRating[],
  questions: Map<string, Asked | string>,
): Generator<ImportEntry> {
  const byRater = new Map<string, Sitting[]>();
  // A second answer to a question starts a second label, so that the clash stays visible.
  const sittingOf = (rating: RawRating): Sitting => {
    const { kind, rater, question, details } = rating;
    // A blind answer must not share a label with one that was given after the reveal.
    const key = `${kind}\0${rater}\0${(kind === 'judge' ? details.version : details.shown) ?? ''}`;
    const subject = `${question}\0${details.step ?? ''}`;
    const own = byRater.get(key) ?? [];
    byRater.set(key, own);
    let sitting = own.find(({ subjects }) => !subjects.has(subject));
    if (!sitting) {
      sitting = { first: rating, subjects: new Set(), human: [], judged: [] };
      own.push(sitting);
    }
    sitting.subjects.add(subject);
    return sitting;
  };

  for (const rating of ratings) {
    const asked = questions.get(rating.question);
    if (typeof asked !== 'object') continue;
    try {
      if (rating.kind === 'judge') {
        const answer = readJudgeRow(rating, asked);
        sittingOf(rating).judged.push({ rating, answer });
      } else {
        const row = readHumanRow(rating, asked);
        if (row.answer || row.revised || row.skipped) sittingOf(rating).human.push(row);
      }
    } catch (error) {
      yield { kind: 'rejected', file, location: rating.location, reason: messageOf(error) };
    }
  }

  const sittings = [...byRater.values()].flat();
  const location = sittings[0]?.first.location;
  if (location === undefined) return;
  const labels = sittings.filter(({ human }) => human.length > 0).map(labelOf);
  const verdicts = sittings.filter(({ judged }) => judged.length > 0).map(verdictOf);
  const described = items.get(item);
  yield {
    kind: 'ratings',
    file,
    location,
    format,
    item,
    ...described,
    labels,
    verdicts,
  };
}

function labelOf({ first, human }: Sitting): ImportedLabel {
  const label: ImportedLabel = {
    rater: first.rater,
    answers: human.flatMap(({ answer }) => answer ?? []),
  };
  for (const { about } of human) Object.assign(label, about);
  // Each row may carry its own note, or all may repeat one.
  const notes = human.flatMap(({ about }) => about.note ?? []);
  if (notes.length > 1) label.note = [...new Set(notes)].join('\n\n');
  if (human.some(({ revised }) => revised !== undefined)) {
    label.revised = human.flatMap(
      ({ answer, revised }) => (revised === undefined ? answer : revised) ?? [],
    );
  }
  return label;
}

function verdictOf({ first, judged }: Sitting): Verdict {
  const failed = judged.filter(({ answer }) => answer.value === null);
  const stated =
    first.details.outcome &&
    verdictSchema.shape.outcome.safeParse(fold(first.details.outcome)).data;
  const observed = failed.length === judged.length ? 'unreadable' : 'answered';
  const rationales = new Set(judged.flatMap(({ rating }) => rating.details.rationale ?? []));
  return {
    judge: first.rater,
    version: first.details.version?.trim() ?? '',
    outcome: stated && stated !== 'answered' ? stated : observed,
    answers: judged.map(({ answer }) => answer),
    rationale: [...rationales].join('\n\n') || null,
    citedSteps: [],
    input: null,
    reply: failed[0]?.rating.label.trim() || null,
  };
}

/** `Ana` and `ana ` are one rater, under the spelling that comes first. */
function unifySpellings(
  ratings: RawRating[],
  field: 'rater' | 'question',
  keyOf: (text: string) => string,
): void {
  const spellings = new Map<string, string>();
  const unify = memoize((text) => {
    const first = spellings.get(keyOf(text)) ?? text;
    spellings.set(keyOf(text), first);
    return first;
  });
  for (const rating of ratings) rating[field] = unify(rating[field]);
}

function memoize<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const result = results.get(text) ?? compute(text);
    results.set(text, result);
    return result;
  };
}
