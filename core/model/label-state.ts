import { z } from 'zod';
import { canonicalJson } from '../util/json.ts';
import {
  type Answer,
  exposureSchema,
  type LabelContent,
  type LabelEvent,
  stepNumberSchema,
  valueSchema,
} from './label.ts';

/** The part of a report's `Rating` that follows from one rater's events. */
export const currentRatingSchema = z.object({
  question: z.string(),
  step: stepNumberSchema.nullable(),
  status: z.enum(['answered', 'unsure', 'conflict']),
  value: valueSchema.nullable(),
  shown: z.array(exposureSchema),
  revised: valueSchema.nullable().optional(),
  queue: z.string().nullable(),
});

export type CurrentRating = z.infer<typeof currentRatingSchema>;

/**
 * What one rater's events on one item amount to. The order in which the events arrive has no
 * effect.
 */
export interface LabelState {
  state: 'open' | 'labelled' | 'skipped' | 'conflict';
  /** The events that nothing supersedes, which the next event must name. */
  heads: string[];
  /** The events in force. There are several if they were made independently, as on two machines. */
  current: LabelEvent[];
  /** The last labels made before anything was revealed. */
  blind: LabelEvent[];
  /** The rater undid their blind label after a reveal. The blind label still counts. */
  isWithdrawn: boolean;
  /** What an undo would take back, if anything. */
  undoable: LabelEvent | undefined;
  ratings: CurrentRating[];
  /** Null unless a blind label was voided as a slip. */
  voided: {
    labels: LabelEvent[];
    reason: string;
    /** The answers that the voided labels would have counted as. */
    ratings: CurrentRating[];
  } | null;
}

interface Snapshot {
  current: LabelEvent[];
  blind: LabelEvent[];
  /** Each void in force, with the blind labels that it voided. */
  voids: { event: LabelEvent; labels: LabelEvent[] }[];
  /** The event that led to this state, and the state that undoing the event goes back to. */
  step?: { event: LabelEvent; earlier: Snapshot };
}

const EMPTY_SNAPSHOT: Snapshot = { current: [], blind: [], voids: [] };

const isLabel = ({ action }: LabelEvent) => action === 'label';
const answersAny = ({ answers }: LabelEvent) => answers.length > 0;

export function labelStateOf(events: LabelEvent[]): LabelState {
  const byId = new Map(events.map((event) => [event.id, event]));
  const superseded = new Set(events.flatMap((event) => event.supersedes));
  const heads = [...byId.keys()].filter((id) => !superseded.has(id)).sort();

  const snapshots = new Map<string, Snapshot>();
  function after(id: string): Snapshot {
    const event = byId.get(id);
    if (!event) return EMPTY_SNAPSHOT;
    const snapshot = snapshots.get(id) ?? advance(join(event.supersedes.map(after)), event);
    snapshots.set(id, snapshot);
    return snapshot;
  }

  const now = join(heads.map(after));
  const { blind } = now;
  const isWithdrawn = blind.length > 0 && !now.current.some(answersAny);
  const current = isWithdrawn ? [...blind, ...now.current] : now.current;
  return {
    state: stateOf(current),
    heads,
    current,
    blind,
    isWithdrawn,
    undoable: isUndoable(now) ? now.step?.event : undefined,
    ratings: ratingsOf(now.current, blind),
    voided: voidedIn(now),
  };
}

/**
 * The state after an event. Once something has been revealed, neither an edit nor an undo changes
 * the blind label. Otherwise raters would withdraw just the labels that the judges dispute, and
 * flatter the judges. Only a void removes a blind label, and reports disclose each void.
 */
function advance(before: Snapshot, event: LabelEvent): Snapshot {
  const { voids } = before;
  const step = { event, earlier: before };
  if (event.action === 'void') {
    return { current: [], blind: [], voids: [...voids, { event, labels: before.blind }], step };
  }
  // An adjudication is never blind, so its latest form counts. A skip withdraws it.
  if (event.role === 'adjudication' && event.action !== 'undo') {
    return { current: isLabel(event) ? [event] : [], blind: [], voids, step };
  }
  const snapshot =
    event.action === 'undo'
      ? (before.step?.earlier ?? { ...EMPTY_SNAPSHOT, voids })
      : { current: [event], blind: isLabel(event) ? [event] : [], voids, step };
  const restores = event.action === 'undo' && before.step?.event.action === 'void';
  return event.shown.length === 0 || restores ? snapshot : { ...snapshot, blind: before.blind };
}

/** Merges branches of events. A label that was voided on one machine is void on all of them. */
function join(snapshots: Snapshot[]): Snapshot {
  if (snapshots.length <= 1) return snapshots[0] ?? EMPTY_SNAPSHOT;
  const voids = [...new Set(snapshots.flatMap((snapshot) => snapshot.voids))];
  const voided = voids.flatMap(({ labels }) => labels);
  const surviving = (part: 'current' | 'blind') =>
    [...new Set(snapshots.flatMap((snapshot) => snapshot[part]))].filter(
      (e) => !voided.includes(e),
    );
  return { current: surviving('current'), blind: surviving('blind'), voids };
}

/** The withdrawal of an adjudication cannot be undone, since it leaves no event in force. */
function isUndoable({ current, step }: Snapshot): boolean {
  return current.length === 1 || step?.event.action === 'void';
}

function voidedIn({ current, blind, voids }: Snapshot): LabelState['voided'] {
  const labels = [...new Set(voids.flatMap((each) => each.labels))];
  if (labels.length === 0) return null;
  const replacements = slotsOf(blind);
  const ratings = ratingsOf(current.some(answersAny) ? current : labels, labels).filter(
    ({ question, step, shown }) =>
      shown.length === 0 && !replacements.has(slotOf({ question, step: step ?? undefined })),
  );
  return { labels, reason: contentOf(voids.map(({ event }) => event)).note, ratings };
}

/**
 * A key for what an answer is about: its question and, for a question about each step, its step.
 */
export function slotOf({ question, step }: Pick<Answer, 'question' | 'step'>): string {
  return `${step ?? ''}:${question}`;
}

/** Equal for equal answers, whatever the order of a set's members. */
export function valueKey(value: Answer['value']): string {
  return canonicalJson(Array.isArray(value) ? value.toSorted() : value);
}

interface Slot {
  answer: Answer;
  event: LabelEvent;
  disputed: boolean;
}

function slotsOf(events: LabelEvent[]): Map<string, Slot> {
  const slots = new Map<string, Slot>();
  for (const event of events) {
    for (const answer of event.answers) {
      const slot = slots.get(slotOf(answer));
      if (!slot) slots.set(slotOf(answer), { answer, event, disputed: false });
      else if (valueKey(slot.answer.value) !== valueKey(answer.value)) slot.disputed = true;
    }
  }
  return slots;
}

function stateOf(current: LabelEvent[]): LabelState['state'] {
  if (current.length === 0) return 'open';
  if (current.every((event) => event.action === 'skip')) return 'skipped';
  return [...slotsOf(current).values()].some((slot) => slot.disputed) ? 'conflict' : 'labelled';
}

function ratingsOf(current: LabelEvent[], blind: LabelEvent[]): CurrentRating[] {
  const latest = slotsOf(current);
  const counted = new Map([...latest, ...slotsOf(blind)]);
  // Two blind labels that disagree can be settled after a reveal, by a label that is not blind.
  if (!current.some((event) => blind.includes(event))) {
    for (const [name, slot] of latest) if (counted.get(name)?.disputed) counted.set(name, slot);
  }
  return [...counted].map(([name, { answer, event, disputed }]) => {
    const { question, step = null, value } = answer;
    const rating = { question, step, shown: event.shown, queue: event.queue };
    if (disputed) return { ...rating, status: 'conflict', value: null };
    const now = latest.get(name);
    const revised = now && !now.disputed ? now.answer.value : null;
    const unchanged = valueKey(revised) === valueKey(value);
    const status = value === null ? 'unsure' : 'answered';
    return unchanged ? { ...rating, status, value } : { ...rating, status, value, revised };
  });
}

/**
 * Merges the events in force into one label. A question on which they differ is left unanswered.
 */
export function contentOf(events: LabelEvent[]): LabelContent {
  const agreed = [...slotsOf(events).values()].filter((slot) => !slot.disputed);
  const evidence = events.flatMap((event) => event.evidence);
  return {
    answers: agreed.map((slot) => slot.answer),
    evidence: [...new Map(evidence.map((piece) => [canonicalJson(piece), piece])).values()],
    note: [...new Set(events.map((event) => event.note))].filter(Boolean).join('\n'),
    flagged: events.some((event) => event.flagged),
  };
}

/** The blind answers, which are the ones that count, if the rater has since changed any. */
export function blindAnswersIfChanged({ blind, ratings }: LabelState): Answer[] | null {
  return ratings.some(({ revised }) => revised !== undefined) ? contentOf(blind).answers : null;
}
