import { type Panel, panelOf, type Vote } from '../../stats/votes.ts';

interface Branch {
  panel?: Panel;
  next?: Map<number, Branch>;
}

/** Gives items that were rated alike the same panel. Most studies have few distinct ones. */
export function panelSharer(raters: number): (votes: Vote[]) => Panel {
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
    branch.panel ??= panelOf(votes);
    return branch.panel;
  };
}

export function voteOf({ votes }: Panel, rater: number): number | null {
  return votes.find((vote) => vote.rater === rater)?.category ?? null;
}
