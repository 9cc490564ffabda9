import { askedQuestions } from '../model/answers.ts';
import type { Answer, CountedRole, Value } from '../model/label.ts';
import { fingerprintOf, type Standing, type StandingRating, slotOf } from '../model/label-state.ts';
import type { Question } from '../model/rubric.ts';

/** Where one rater or adjudicator stands on an item. */
export interface Stance extends Pick<Standing, 'state' | 'ratings'> {
  role: CountedRole;
}

/** How the vote went on one question of an item, or of one of its steps. */
export interface Poll {
  question: string;
  step?: number;
  voters: number;
  /**
   * One less the commonest answer's lead over the next, as a share of the raters. So it is 0 where
   * all agree, and 1 where they give no reference. "Cannot tell" is a vote for no answer.
   */
  doubt: number;
  /** The adjudicated answer, else the raters' unique majority. */
  reference: Value | null;
  decision: 'none' | 'made' | 'disputed';
}

function count(ratings: StandingRating[]) {
  const answered = ratings.filter(({ status }) => status === 'answered');
  const [most = [], next = []] = [
    ...Map.groupBy(answered, ({ value }) => fingerprintOf(value)).values(),
  ].sort((a, b) => b.length - a.length);
  const lead = most.length - next.length;
  return { lead, winner: lead > 0 ? (most[0]?.value ?? null) : null };
}

function decisionOf(rulings: StandingRating[]): Poll['decision'] {
  if (rulings.length === 0) return 'none';
  return new Set(rulings.map(({ value }) => fingerprintOf(value))).size > 1 ? 'disputed' : 'made';
}

/** Every label counts here, even one that was hand-picked or not blind: nothing is estimated. */
export function pollsOf(stances: Stance[], questions: Question[]): Poll[] {
  const polled = new Set(questions.flatMap(({ id, type }) => (type === 'text' ? [] : id)));
  type Ballots = Pick<Poll, 'question' | 'step'> & Record<CountedRole, StandingRating[]>;
  const slots = new Map<string, Ballots>();
  for (const { role, ratings } of stances) {
    for (const rating of ratings) {
      if (!polled.has(rating.question)) continue;
      const place = { question: rating.question, step: rating.step ?? undefined };
      const slot = slotOf(place);
      const ballots = slots.get(slot) ?? { ...place, rating: [], adjudication: [] };
      ballots[role].push(rating);
      slots.set(slot, ballots);
    }
  }
  return [...slots.values()].map(({ question, step, rating: votes, adjudication: rulings }) => {
    const { lead, winner } = count(votes);
    return {
      question,
      step,
      voters: votes.length,
      doubt: votes.length === 0 ? 0 : 1 - lead / votes.length,
      reference: rulings.length > 0 ? count(rulings).winner : winner,
      decision: decisionOf(rulings),
    };
  });
}

/** The polls on which raters differ, and which a decision with these answers would leave open. */
export function undecidedSplits(polls: Poll[], questions: Question[], decided: Answer[]): Poll[] {
  const slots = new Set(decided.map(slotOf));
  const open = polls.filter((poll) => !slots.has(slotOf(poll)));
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
