import { addTo, at } from '../stats/arrays.ts';
import type { Random } from './shuffle.ts';

const TEAMS_REVISITED = 30;

interface TeamSlot {
  team: number[];
  place: number;
}

/**
 * Assigns items to raters, who are numbered from 0. It first evens out how many items each rater
 * has, and then how many each pair shares.
 */
export class Assigner {
  private readonly loads: Float64Array;
  private readonly pairs: Float64Array;
  private readonly random: Random;

  constructor(raters: number, random: Random) {
    this.loads = new Float64Array(raters);
    this.pairs = new Float64Array(raters * raters);
    this.random = random;
  }

  /** Records that `raters` get an item which the raters in `having` already have. */
  record(raters: number[], having: number[] = []): void {
    raters.forEach((rater, index) => {
      addTo(this.loads, rater, 1);
      this.addPairs(rater, [...having, ...raters.slice(0, index)], 1);
    });
  }

  /**
   * Chooses and records up to `count` raters from `free`, for an item that `having` already have.
   */
  deal(count: number, free: number[], having: number[] = []): number[] {
    let best = { team: having, cost: Infinity };
    const least = Math.min(...free.map((rater) => at(this.loads, rater)));
    // Ties go to the first candidate, so the list starts at a random rater.
    const start = Math.floor(this.random() * free.length);
    const candidates = [...free.slice(start), ...free.slice(0, start)];
    for (const first of count > 0 ? candidates : []) {
      if (at(this.loads, first) > least) continue;
      const team = [...having, first];
      let cost = this.sharedItems(first, having);
      while (team.length < having.length + Math.min(count, free.length)) {
        const next = this.bestAddition(team, candidates);
        cost += this.sharedItems(next, team);
        team.push(next);
      }
      if (cost < best.cost) best = { team, cost };
    }
    const chosen = best.team.slice(having.length);
    this.record(chosen, having);
    return chosen;
  }

  /**
   * Assigning one item at a time leaves the pairs a little uneven. This swaps raters between the
   * last few teams, in place, for as long as that helps. No rater's load changes.
   */
  evenPairs(teams: number[][]): void {
    const slots = teams
      .slice(-TEAMS_REVISITED)
      .flatMap((team) => team.map((_, place) => ({ team, place })));
    for (let isBetter = true; isBetter; ) {
      isBetter = false;
      for (const one of slots)
        for (const other of slots) isBetter = this.trySwap(one, other) || isBetter;
    }
  }

  private trySwap(one: TeamSlot, other: TeamSlot): boolean {
    const [a = -1, b = -1] = [one.team[one.place], other.team[other.place]];
    if (a > b || one.team.includes(b) || other.team.includes(a)) return false;
    if (this.replaceRater(one, b) + this.replaceRater(other, a) < 0) return true;
    this.replaceRater(one, a);
    this.replaceRater(other, b);
    return false;
  }

  /** Puts a rater in another's place, and returns how much more uneven the pairs have become. */
  private replaceRater({ team, place }: TeamSlot, rater: number): number {
    const others = team.toSpliced(place, 1);
    const [before = -1] = team.splice(place, 1, rater);
    return this.addPairs(before, others, -1) + this.addPairs(rater, others, 1);
  }

  /**
   * Adds `by` to the rater's shared items with each of `others`. Returns the change in the sum of
   * squares.
   */
  private addPairs(rater: number, others: number[], by: 1 | -1): number {
    const { length } = this.loads;
    const change = 2 * by * this.sharedItems(rater, others) + others.length;
    for (const other of others) {
      addTo(this.pairs, rater * length + other, by);
      addTo(this.pairs, other * length + rater, by);
    }
    return change;
  }

  private sharedItems(rater: number, team: number[]): number {
    let sum = 0;
    for (const other of team) sum += at(this.pairs, rater * this.loads.length + other);
    return sum;
  }

  private bestAddition(team: number[], candidates: number[]): number {
    let best = { rater: -1, load: Infinity, sharedItems: Infinity };
    for (const rater of candidates) {
      const load = at(this.loads, rater);
      if (load > best.load || team.includes(rater)) continue;
      const sharedItems = this.sharedItems(rater, team);
      if (load < best.load || sharedItems < best.sharedItems) best = { rater, load, sharedItems };
    }
    return best.rater;
  }
}
