/** Three-valued logic. An `Unknown` says what the log lacks. */
export type Truth = boolean | Unknown;

export interface Unknown {
  /** Completes "not evaluated, because…". */
  because: string;
}

export function isUnknown(truth: Truth): truth is Unknown {
  return typeof truth !== 'boolean';
}

export function not(truth: Truth): Truth {
  return isUnknown(truth) ? truth : !truth;
}

/** True if any item passes, even if others are unknown. */
export function some<Item>(items: Iterable<Item>, test: (item: Item) => Truth): Truth {
  let doubt: Unknown | undefined;
  for (const item of items) {
    const truth = test(item);
    if (truth === true) return true;
    if (isUnknown(truth)) doubt ??= truth;
  }
  return doubt ?? false;
}

export function every<Item>(items: Iterable<Item>, test: (item: Item) => Truth): Truth {
  return not(some(items, (item) => not(test(item))));
}

/** Stops at the first part that is false. A part that returns undefined is ignored. */
export function allOf(...parts: (() => Truth | undefined)[]): Truth {
  return every(parts, (part) => part() ?? true);
}
