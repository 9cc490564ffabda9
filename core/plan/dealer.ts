import { addTo, at } from '../stats/arrays.ts';
import type { Random } from './shuffle.ts';

/** Deals items to raters, who are numbered from 0, keeping their loads even and then their pairs. */
export class Dealer {
  private readonly loads: Float64Array;
  private readonly pairs: Float64Array;
  private readonly random: Random;

  constructor(raters: number, random: Random) {
    this.loads = new Float64Array(raters);
    this.pairs = new Float64Array(raters * raters);
    this.random = random;
  }

  /** Counts an item that these raters get, which those in `having` had before. */
  record(raters: number[], having: number[] = []): void {
    const { length } = this.loads;
    for (const rater of raters) {
      addTo(this.loads, rater, 1);
      for (const other of raters) addTo(this.pairs, rater * length + other, 1);
      for (const other of having) {
        addTo(this.pairs, rater * length + other, 1);
        addTo(this.pairs, other * length + rater, 1);
      }
    }
  }

  /** Chooses up to `count` of `free` to join those who have the item already, and records them. */
  deal(count: number, free: number[], having: number[] = []): number[] {
    let best = { team: having, cost: Infinity };
    const least = Math.min(...free.map((rater) => at(this.loads, rater)));
    // Ties go to whoever comes first, so the start is left to chance.
    const start = Math.floor(this.random() * free.length);
    const candidates = [...free.slice(start), ...free.slice(0, start)];
    for (const first of count > 0 ? candidates : []) {
      if (at(this.loads, first) > least) continue;
      const team = [...having, first];
      let cost = this.meetings(first, having);
      while (team.length < having.length + Math.min(count, free.length)) {
        const next = this.bestAddition(team, candidates);
        cost += this.meetings(next, team);
        team.push(next);
      }
      if (cost < best.cost) best = { team, cost };
    }
    const chosen = best.team.slice(having.length);
    this.record(chosen, having);
    return chosen;
  }

  private meetings(rater: number, team: number[]): number {
    let sum = 0;
    for (const other of team) sum += at(this.pairs, rater * this.loads.length + other);
    return sum;
  }

  private bestAddition(team: number[], candidates: number[]): number {
    let best = { rater: -1, load: Infinity, meetings: Infinity };
    for (const rater of candidates) {
      const load = at(this.loads, rater);
      if (load > best.load || team.includes(rater)) continue;
      const meetings = this.meetings(rater, team);
      if (load < best.load || meetings < best.meetings) best = { rater, load, meetings };
    }
    return best.rater;
  }
}
