import { ALL_QUEUE } from '../../model/study.ts';
import { countOf } from '../../stats/arrays.ts';
import { compareNames, type Entry } from '../data/population.ts';
import type { QuestionData } from '../data/question-data.ts';
import type { Rating } from '../dataset.ts';
import { isByChance } from '../options.ts';
import { allQueueCovers, type Frame, type FrameMember } from './frames.ts';

export interface LabelledStratum {
  name: string | null;
  members: FrameMember[];
  /** The stratum's members that have been labelled. */
  labelled: FrameMember[];
}

/** How far the labeling of a frame has got, on one question. */
export interface LabelledFrame extends Frame {
  strata: LabelledStratum[];
  /** The share of the frame's labelled members that more than one rater has reached. */
  overlap: number;
  /** Some label was made in one of the frame's queues. */
  isStarted: boolean;
  /** The frame is started, and every stratum has a label. */
  isUsable: boolean;
}

/**
 * The labels that show an item to have been reached. A question that is optional, or that depends on
 * another, has been reached wherever any question was answered. An adjudication reaches an item only
 * when nothing else has.
 */
export function labelsByEntry({ question, units, population, admission }: QuestionData) {
  const found = new Map<Entry, Rating[]>();
  const note = (entry: Entry, labels: Rating[]) => {
    const isRated = entry.ratings.some(({ role }) => role === 'rating');
    const own = labels.filter(
      (label) => (label.role === 'rating' || !isRated) && !admission.isHandPicked(label),
    );
    if (own.length > 0) found.set(entry, [...(found.get(entry) ?? []), ...own]);
  };
  for (const { entry, reachedBy } of units) if (reachedBy.length > 0) note(entry, reachedBy);
  if (question.required && !question.when) return found;

  // A queue in which nobody answered the question was labelled before the question, or this meaning
  // of it, existed.
  const asking = new Set([...found.values()].flatMap((labels) => labels.map(({ queue }) => queue)));
  const isEvidence = (rating: Rating) =>
    (question.when ? rating.question === question.when.question : asking.has(rating.queue)) &&
    admission.objectionTo(rating) === null;
  for (const entry of population.entries) {
    if (entry.ratings.length > 0) note(entry, entry.ratings.filter(isEvidence));
  }
  return found;
}

/**
 * The drawn frames, and the simple random samples that have no list of members. A member counts as
 * labelled whichever sample's queue served it, since a rater is not asked for the same label twice.
 */
export function labelledFrames(data: QuestionData, frames: Frame[]): LabelledFrame[] {
  const labels = labelsByEntry(data);
  const through = (isWanted: (queue: string | null) => boolean) =>
    [...labels]
      .filter(([, own]) => own.some(({ queue }) => isWanted(queue)))
      .map(([entry]) => entry);
  const served = through((queue) => queue !== null);
  const reached = new Set(served.map(({ position }) => position));
  const used = new Set([...labels.values()].flatMap((own) => own.map(({ queue }) => queue)));
  const overlapped = new Set<number>();
  for (const [{ position }, own] of labels) {
    if (own.some(({ rater }) => rater !== own[0]?.rater)) overlapped.add(position);
  }
  const overlapOf = (members: FrameMember[]) =>
    countOf(members, ({ item }) => overlapped.has(item)) / Math.max(1, members.length);

  const drawn = frames.map((frame): LabelledFrame => {
    const strata = [...Map.groupBy(frame.members, ({ stratum }) => stratum)].map(
      ([name, members]) => ({
        name,
        members,
        labelled: members.filter(({ item }) => reached.has(item)),
      }),
    );
    const isStarted = strata.length > 0 && frame.queues.some((queue) => used.has(queue));
    const isUsable = isStarted && strata.every(({ labelled }) => labelled.length > 0);
    const overlap = overlapOf(strata.flatMap(({ labelled }) => labelled));
    return { ...frame, strata, overlap, isStarted, isUsable };
  });

  const { population } = data;
  const undrawn = (name: string, queue: string | null, entries: Entry[], covers: boolean) => {
    const weight = population.entries.length / entries.length;
    const members = entries.map(({ position }) => ({ item: position, weight, stratum: null }));
    const frame: LabelledFrame = {
      name,
      queues: [queue],
      members,
      drawn: new Map([[null, members.length]]),
      earlier: [],
      reach: population.dataset.items.length,
      setAside: 0,
      isUniform: true,
      covers,
      strata: [{ name: null, members, labelled: members }],
      overlap: overlapOf(members),
      isStarted: true,
      isUsable: true,
    };
    return entries.length > 0 ? [frame] : [];
  };
  // The queue of all items runs in order of id, and skips what its rater has already labelled in a
  // sample.
  const ids = through((queue) => queue === ALL_QUEUE).map(({ item }) => item.id);
  const furthest = ids.sort(compareNames).at(-1) ?? '';
  const inOrder = served.filter(({ item }) => item.id <= furthest);
  const isRandom = isByChance(population.options.importedSelection);
  const imported = isRandom ? through((queue) => queue === null) : [];
  return [
    ...drawn,
    ...undrawn('All trajectories', ALL_QUEUE, inOrder, allQueueCovers(population)),
    ...undrawn('Imported labels', null, imported, true),
  ];
}
