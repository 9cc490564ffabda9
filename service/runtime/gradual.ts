/** Work that yields wherever it can pause. */
export type Steps<Result> = Generator<void, Result>;

/** A result that is worked out in the pauses between calls, or at once if it is needed sooner. */
export class Gradual<Result> {
  private readonly begin: () => Steps<Result>;
  private steps: Steps<Result> | undefined;
  private ending: { value: Result } | undefined;

  constructor(begin: () => Steps<Result>) {
    this.begin = begin;
  }

  get isDone(): boolean {
    return this.ending !== undefined;
  }

  get result(): Result {
    while (!this.ending) this.step();
    return this.ending.value;
  }

  /** What is left of the work, for a caller that paces it. */
  *rest(): Steps<void> {
    while (!this.ending) {
      this.step();
      yield;
    }
  }

  advance(milliseconds: number): void {
    const deadline = performance.now() + milliseconds;
    for (const _ of this.rest()) if (performance.now() >= deadline) return;
  }

  private step(): void {
    const steps = this.steps ?? this.begin();
    // A generator that has thrown would pass for finished, so after a fault the work starts again.
    this.steps = undefined;
    const next = steps.next();
    if (next.done) this.ending = next;
    else this.steps = steps;
  }
}
