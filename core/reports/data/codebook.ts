import type { Value } from '../../model/label.ts';
import { hasOptions, type Question } from '../../model/rubric.ts';
import type { SetDistance } from '../../stats/set-distance.ts';

interface Category {
  options: ReadonlySet<number>;
  place: number;
  value: Value;
}

const NO_OPTIONS: ReadonlySet<number> = new Set();

/**
 * Numbers a question's possible answers. An option's category is its position in the rubric. Sets
 * and step numbers become categories as they are first seen. All text is one category.
 */
export class Codebook {
  /** The category that recall and probabilities refer to. Null unless the question is binary. */
  readonly positive: number | null;
  /** The options as numbers, if the question is ordinal and every option's id is a number. */
  readonly numbers: number[] | null;
  /** Each answer is exactly one option. */
  readonly isChoice: boolean;
  private readonly question: Question;
  private readonly positions: Map<string, number>;
  private readonly met = new Map<string, number>();
  private readonly categories: Category[] = [];

  constructor(question: Question) {
    const ids = hasOptions(question) ? question.options.map(({ id }) => id) : [];
    const numbers = ids.map((id) => (id.trim() === '' ? Number.NaN : Number(id)));
    this.question = question;
    this.positions = new Map(ids.map((id, position) => [id, position]));
    this.positive = question.type === 'binary' ? this.optionOf(question.positive ?? '') : null;
    this.numbers = question.type === 'ordinal' && numbers.every(Number.isFinite) ? numbers : null;
    this.isChoice = hasOptions(question) && question.type !== 'multiple';
    if (this.isChoice) {
      this.categories = ids.map((value, place) => ({ options: new Set([place]), place, value }));
    }
  }

  get size(): number {
    return this.categories.length;
  }

  /** The options' ids, by position. */
  get options(): string[] {
    return [...this.positions.keys()];
  }

  optionOf(id: string): number | null {
    return this.positions.get(id) ?? null;
  }

  /** Null for a value that the question does not allow. */
  encode(value: Value | null): number | null {
    if (this.isChoice) return this.find(value);
    const category = this.describe(value);
    if (!category) return null;
    if (!this.met.has(category.key)) this.met.set(category.key, this.categories.push(category) - 1);
    return this.met.get(category.key) ?? null;
  }

  /** Like `encode`, but also null for a set or step that has not been seen yet. */
  find(value: Value | null): number | null {
    if (this.isChoice) return typeof value === 'string' ? this.optionOf(value) : null;
    const category = this.describe(value);
    return (category && this.met.get(category.key)) ?? null;
  }

  /** The answer that a category stands for. */
  decode(category: number | null): Value | null {
    return category === null ? null : (this.categories[category]?.value ?? null);
  }

  /** The positions of the options that an answer holds. */
  optionsIn(category: number): ReadonlySet<number> {
    return this.categories[category]?.options ?? NO_OPTIONS;
  }

  /** A step's number, or an option's position on its scale. */
  placeOf(category: number): number {
    return this.categories[category]?.place ?? 0;
  }

  distanceBy(distance: SetDistance): (first: number, second: number) => number {
    return (first, second) => distance(this.optionsIn(first), this.optionsIn(second));
  }

  readonly withinOne = (first: number, second: number): number =>
    Number(Math.abs(this.placeOf(first) - this.placeOf(second)) <= 1);

  private describe(value: Value | null): (Category & { key: string }) | null {
    const { type } = this.question;
    if (type === 'text' && value !== null) return { key: '', options: NO_OPTIONS, place: 0, value };
    if (type === 'step' && typeof value === 'number') {
      return { key: String(value), options: NO_OPTIONS, place: value, value };
    }
    if (type !== 'multiple' || !Array.isArray(value)) return null;
    const options = new Set(value.map((id) => this.optionOf(id) ?? -1).sort((a, b) => a - b));
    return options.has(-1) ? null : { key: [...options].join(), options, place: 0, value };
  }
}
