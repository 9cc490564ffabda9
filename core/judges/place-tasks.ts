import type { SplitPart } from './split.ts';

export interface Placing {
  /** Tasks that must stay together. */
  groups: string[][];
  /** The tasks that have a part already, and keep it. */
  placed: ReadonlyMap<string, SplitPart>;
  testShare: number;
  /** A number from 0 up to 1 that looks random, and is always the same for a task. */
  draw(task: string): number;
}

/** The part of every task in the groups, with as near the asked-for share in test as they allow. */
export function placeTasks({ groups, placed, testShare, draw }: Placing): Map<string, SplitPart> {
  const parts = new Map<string, SplitPart>();
  const total = groups.reduce((sum, group) => sum + group.length, 0);
  const wanted = Math.min(Math.max(1, Math.round(total * testShare)), total - 1);
  const room = { test: wanted, development: total - wanted };
  const put = (task: string, part: SplitPart) => {
    parts.set(task, part);
    room[part] -= 1;
  };

  const free: { group: string[]; chance: number }[] = [];
  for (const group of groups) {
    const known = new Set(group.flatMap((task) => placed.get(task) ?? []));
    // A new task that resembles both parts would prove nothing as a test.
    const side = known.has('development') ? 'development' : 'test';
    if (known.size > 0) for (const task of group) put(task, placed.get(task) ?? side);
    else free.push({ group, chance: draw(group.toSorted()[0] ?? '') });
  }

  // The large groups go first, so that the small ones can even the parts out. Among equals, the
  // order is by name, which has nothing to do with the draw.
  free.sort((a, b) => b.group.length - a.group.length);
  for (const { group, chance } of free) {
    const { test, development } = room;
    const fitsBoth = group.length <= Math.min(test, development);
    const isTest = fitsBoth ? chance < test / (test + development) : test > development;
    for (const task of group) put(task, isTest ? 'test' : 'development');
  }
  return parts;
}

/** The test tasks whose group also has a development task. */
export function overlappingTasks(
  groups: string[][],
  partOf: (task: string) => SplitPart | undefined,
) {
  return groups
    .filter((group) => group.some((task) => partOf(task) === 'development'))
    .flatMap((group) => group.filter((task) => partOf(task) === 'test'));
}
