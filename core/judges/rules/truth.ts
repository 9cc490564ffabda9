/** Three-valued logic. The third value says what the log lacks. */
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

/** One true settles it, whatever else is unknown. */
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

/** Stops at the first that is false. A part that gives undefined was not asked for. */
export function allOf(...parts: (() => Truth | undefined)[]): Truth {
  return every(parts, (part) => part() ?? true);
}
