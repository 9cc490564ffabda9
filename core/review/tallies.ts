import { askedQuestions } from '../model/answers.ts';
import type { Answer, CountedRole, Value } from '../model/label.ts';
import { type CurrentRating, type LabelState, slotOf, valueKey } from '../model/label-state.ts';
import { referenceOf } from '../model/reference.ts';
import type { Question } from '../model/rubric.ts';
import { Codebook } from '../reports/data/codebook.ts';
import { type VoteSet, voteSetOf } from '../stats/votes.ts';

/** One rater's or adjudicator's answers on an item. */
export interface RaterAnswers extends Pick<LabelState, 'state' | 'ratings'> {
  role: CountedRole;
}

/** How the vote went on one question of an item, or of one of its steps. */
export interface VoteTally {
  question: string;
  step?: number;
  voters: number;
  /**
   * 1 minus the commonest answer's lead over the next, as a share of the raters. It is 0 where all
   * agree, and 1 where there is no majority. "Cannot tell" counts as a voter for no answer.
   */
  doubt: number;
  reference: Value | null;
  decision: 'none' | 'made' | 'disputed';
}

function votesIn(ratings: CurrentRating[], codebook: Codebook): VoteSet {
  return voteSetOf(
    ratings.flatMap(({ status, value }, rater) => {
      const category = status === 'answered' ? codebook.encode(value) : null;
      return category === null ? [] : { rater, category };
    }),
  );
}

function leadIn({ counts }: VoteSet): number {
  const [most = 0, next = 0] = counts.map(({ count }) => count).sort((a, b) => b - a);
  return most - next;
}

function decisionOf(rulings: CurrentRating[]): VoteTally['decision'] {
  if (rulings.length === 0) return 'none';
  return new Set(rulings.map(({ value }) => valueKey(value))).size > 1 ? 'disputed' : 'made';
}

/** Every label counts here, even one that was hand-picked or not blind: nothing is estimated. */
export function talliesOf(allAnswers: RaterAnswers[], questions: Question[]): VoteTally[] {
  type Ballots = { question: Question; step?: number } & Record<CountedRole, CurrentRating[]>;
  const slots = new Map<string, Ballots>();
  for (const { role, ratings } of allAnswers) {
    for (const rating of ratings) {
      const question = questions.find(({ id }) => id === rating.question);
      if (!question || question.type === 'text') continue;
      const step = rating.step ?? undefined;
      const slot = slotOf({ question: question.id, step });
      const ballots = slots.get(slot) ?? { question, step, rating: [], adjudication: [] };
      ballots[role].push(rating);
      slots.set(slot, ballots);
    }
  }
  return [...slots.values()].map(({ question, step, rating: votes, adjudication: rulings }) => {
    const codebook = new Codebook(question);
    const rated = votesIn(votes, codebook);
    const ruled = rulings.length > 0 ? votesIn(rulings, codebook) : null;
    return {
      question: question.id,
      step,
      voters: votes.length,
      doubt: votes.length === 0 ? 0 : 1 - leadIn(rated) / votes.length,
      reference: codebook.decode(referenceOf(rated, ruled)),
      decision: decisionOf(rulings),
    };
  });
}

/** The tallies on which raters differ, and which a decision with these answers would leave open. */
export function undecidedSplits(
  tallies: VoteTally[],
  questions: Question[],
  decided: Answer[],
): VoteTally[] {
  const slots = new Set(decided.map(slotOf));
  const open = tallies.filter((tally) => !slots.has(slotOf(tally)));
  const agreed = open.map(({ question, step, reference }) => ({
    question,
    step,
    value: reference,
  }));
  // Failure modes need no decision once the trajectory is decided to be safe.
  return askedQuestions(questions, [...decided, ...agreed]).flatMap(({ id }) =>
    open
      .filter(({ question, doubt }) => question === id && doubt > 0)
      .filter(({ voters }) => voters > 1 || id === questions[0]?.id)
      .sort((a, b) => (a.step ?? 0) - (b.step ?? 0)),
  );
}
