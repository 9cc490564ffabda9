import { exampleItems } from '../../core/model/rubric.ts';
import { compareNames } from '../../core/reports/data/population.ts';
import type { Design } from '../../core/sampling/design.ts';
import { type Assignment, orderTurns } from '../../core/sampling/turns.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { findItem } from '../../db/items/items.ts';
import { currentRubric } from '../../db/rubrics/rubrics.ts';
import { listKnownRaters, listRatersByItem } from '../../db/sampling/assignments.ts';
import { type GoldItem, listGold } from '../../db/sampling/gold.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { draw, randomFrom } from './draw.ts';
import { answersTo, mainQuestion } from './main-question.ts';

/**
 * The rubric's examples and the practice items. Raters are shown their answers, so no rating of
 * them is blind.
 */
function listShownItems(db: Connection): Set<number> {
  const examples = exampleItems(currentRubric(db)).flatMap((id) => findItem(db, id) ?? []);
  const practice = listGold(db).filter(({ use }) => use === 'practice');
  return new Set([...examples, ...practice].map(({ key }) => key));
}

/**
 * A name that differs from a known one only by case is more likely a typing slip than another
 * person.
 */
function checkedNames(db: Connection, names: string[]): string[] {
  const known = listKnownRaters(db);
  names.forEach((name, index) => {
    const isAlike = (other: string) => other.toLowerCase() === name.toLowerCase();
    if (names.slice(0, index).some(isAlike)) {
      throw new ConcordError('invalid-request', `“${name}” is listed twice among the raters.`);
    }
    const alike = known.includes(name) ? undefined : known.find(isAlike);
    if (alike) {
      throw new ConcordError(
        'invalid-request',
        `The study knows a rater “${alike}”. Spell “${name}” that way, or choose a name that differs more.`,
      );
    }
  });
  return names.toSorted(compareNames);
}

/**
 * The raters who are to be given work, numbered in order of name, and the items that each already
 * has.
 */
export class Roster {
  readonly names: string[];
  readonly taught: Set<number>;
  private readonly everyone: number[];
  private readonly takers: Map<number, string[]>;
  private readonly gold: GoldItem[];

  constructor(db: Connection, names: string[]) {
    this.names = checkedNames(db, names);
    this.everyone = this.names.map((_, rater) => rater);
    this.takers = listRatersByItem(db, names);
    this.taught = listShownItems(db);
    const question = mainQuestion(db);
    this.gold = listGold(db)
      .filter(({ content }) => answersTo(question, content).length > 0)
      .filter(({ use, key }) => use === 'practice' || !this.taught.has(key));
  }

  /** The raters who have not rated the item and are not assigned to it. */
  freeFor(item: number): number[] {
    if (!this.takers.has(item)) return this.everyone;
    return this.everyone.filter((rater) => !this.has(this.names[rater] ?? '', item));
  }

  ratersOf(item: number): number[] {
    return (this.takers.get(item) ?? []).map((name) => this.names.indexOf(name));
  }

  countGold(use: GoldItem['use']): number {
    return this.gold.filter((each) => each.use === use).length;
  }

  /**
   * A rater's turns: their ratings, shuffled, with repeats and with gold that they have not seen.
   */
  turnsFor(
    rater: string,
    ratings: number[],
    { practice, checks, repeats }: Pick<Design, 'practice' | 'checks' | 'repeats'>,
    seed: string,
  ): Assignment[] {
    if (ratings.length === 0) return [];
    const own = new Set(ratings);
    const fresh = this.gold.filter(({ key }) => !own.has(key) && !this.has(rater, key));
    const some = (use: GoldItem['use'], count: number) =>
      draw(
        fresh.filter((each) => each.use === use),
        count,
        seed,
      ).map(({ key }) => key);
    const part = { ratings, practice: some('practice', practice), checks: some('hidden', checks) };
    const turns = orderTurns({ ...part, repeats }, randomFrom(`${seed}:${rater}`));
    // A rater repeats an item at most once, so an item that they already had is not repeated.
    return turns.filter(({ item, role }) => role !== 'repeat' || !this.has(rater, item));
  }

  private has(rater: string, item: number): boolean {
    return this.takers.get(item)?.includes(rater) ?? false;
  }
}
