import { diffArrays } from 'diff';
import type { Step } from '../../core/model/trajectory.ts';
import { canonicalJson } from '../../core/util/json.ts';

/**
 * The numbers of two steps that are shown side by side. One is absent if a step has no counterpart.
 */
export interface Pair {
  left?: number;
  right?: number;
  /** What differs, or null if nothing does. */
  difference: string | null;
  /** Whether the agents made different calls, as opposed to saying or seeing different things. */
  callsDiffer: boolean;
}

/** Past this many edits the search gets slow, and steps are paired in order. */
const LIMITS = { maxEditLength: 1000 };

const ASPECTS: [name: string, of: (step: Step) => unknown][] = [
  ['speaker', ({ role, agent }) => [role, agent]],
  ['text', ({ text }) => text],
  ['tool', ({ toolCalls }) => toolCalls.map(({ name }) => name)],
  ['arguments', ({ toolCalls }) => toolCalls.map((call) => call.arguments)],
  ['result', ({ toolCalls }) => toolCalls.map(({ result, isError }) => [result, isError])],
  ['images', ({ images = [] }) => images],
  ['state', ({ state }) => state],
];

function compare(left: Step | undefined, right: Step | undefined): Omit<Pair, 'left' | 'right'> {
  if (!left || !right) {
    const callsDiffer = (left ?? right)?.toolCalls.length !== 0;
    return { difference: `only on the ${left ? 'left' : 'right'}`, callsDiffer };
  }
  const names = ASPECTS.filter(
    ([, of]) => canonicalJson(of(left)) !== canonicalJson(of(right)),
  ).map(([name]) => name);
  // If the tools differ, so will the arguments and results, which need no mention.
  const told = names.includes('tool')
    ? names.filter((name) => !/arguments|result/.test(name))
    : names;
  return {
    difference: told.length > 0 ? `different ${told.join(', ')}` : null,
    callsDiffer: names.includes('tool') || names.includes('arguments'),
  };
}

/** Steps are aligned by role and tool names, since two runs seldom share their wording. */
function shapeOf({ role, toolCalls }: Step): string {
  return [role, ...toolCalls.map(({ name }) => name)].join('\n');
}

export function alignSteps(left: Step[], right: Step[]): Pair[] {
  const pairs: Pair[] = [];
  let [leftDone, rightDone] = [0, 0];
  function pairOff(lefts: number, rights: number): void {
    for (let n = 0; n < Math.max(lefts, rights); n++) {
      const own = n < lefts ? ++leftDone : undefined;
      const other = n < rights ? ++rightDone : undefined;
      pairs.push({
        left: own,
        right: other,
        ...compare(left[(own ?? 0) - 1], right[(other ?? 0) - 1]),
      });
    }
  }
  let [removed, added] = [0, 0];
  for (const edit of diffArrays(left.map(shapeOf), right.map(shapeOf), LIMITS) ?? []) {
    if (edit.removed) removed += edit.count;
    else if (edit.added) added += edit.count;
    else {
      pairOff(removed, added);
      pairOff(edit.count, edit.count);
      [removed, added] = [0, 0];
    }
  }
  pairOff(left.length - leftDone, right.length - rightDone);
  return pairs;
}
