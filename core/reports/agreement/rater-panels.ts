import { type Vote, type VoteSet, voteSetOf } from '../../stats/votes.ts';

interface Branch {
  panel?: VoteSet;
  next?: Map<number, Branch>;
}

/** Gives items with the same votes the same `VoteSet`. Most studies have few distinct sets. */
export function voteSetCache(raters: number): (votes: Vote[]) => VoteSet {
  const root: Branch = {};
  return (votes) => {
    if (votes.some((vote, index) => index > 0 && vote.rater < (votes[index - 1]?.rater ?? 0))) {
      votes.sort((a, b) => a.rater - b.rater);
    }
    let branch = root;
    for (const { rater, category } of votes) {
      const key = category * raters + rater;
      branch.next ??= new Map();
      let next = branch.next.get(key);
      if (!next) {
        next = {};
        branch.next.set(key, next);
      }
      branch = next;
    }
    branch.panel ??= voteSetOf(votes);
    return branch.panel;
  };
}

export function voteOf({ votes }: VoteSet, rater: number): number | null {
  return votes.find((vote) => vote.rater === rater)?.category ?? null;
}
