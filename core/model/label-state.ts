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

/** Where one rater stands on one item. It follows from their events alone, in any order. */
export interface LabelState {
  state: 'open' | 'labelled' | 'skipped' | 'conflict';
  /** The events that nothing supersedes, which the next event must name. */
  heads: string[];
  /** The events in force now. Several survive when they were made apart, as on two machines. */
  current: LabelEvent[];
  /** The last labels made before anything was revealed. */
  blind: LabelEvent[];
  /** The rater undid their blind label after a reveal. It stays in force all the same. */
  isWithdrawn: boolean;
  /** What an undo would take back, if anything. */
  undoable: LabelEvent | undefined;
  ratings: CurrentRating[];
  /** Null unless a blind label was voided as a slip. */
  voided: {
    labels: LabelEvent[];
    reason: string;
    /** As the labels would otherwise have counted. */
    ratings: CurrentRating[];
  } | null;
}

interface Moment {
  current: LabelEvent[];
  blind: LabelEvent[];
  /** Each void in force, with the blind labels that it took out. */
  voids: { event: LabelEvent; labels: LabelEvent[] }[];
  /** The event that led here, and the moment that undoing it goes back to. */
  step?: { event: LabelEvent; earlier: Moment };
}

const BEGINNING: Moment = { current: [], blind: [], voids: [] };

const isLabel = ({ action }: LabelEvent) => action === 'label';
const answersAny = ({ answers }: LabelEvent) => answers.length > 0;

export function labelStateOf(events: LabelEvent[]): LabelState {
  const byId = new Map(events.map((event) => [event.id, event]));
  const superseded = new Set(events.flatMap((event) => event.supersedes));
  const heads = [...byId.keys()].filter((id) => !superseded.has(id)).sort();

  const moments = new Map<string, Moment>();
  function after(id: string): Moment {
    const event = byId.get(id);
    if (!event) return BEGINNING;
    const moment = moments.get(id) ?? advance(join(event.supersedes.map(after)), event);
    moments.set(id, moment);
    return moment;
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
 * Once something has been revealed, neither an edit nor an undo reaches the blind label. If they
 * did, raters would withdraw just the labels that the judges dispute, and flatter the judges.
 * Only a void does, and reports disclose each one.
 */
function advance(before: Moment, event: LabelEvent): Moment {
  const { voids } = before;
  const step = { event, earlier: before };
  if (event.action === 'void') {
    return { current: [], blind: [], voids: [...voids, { event, labels: before.blind }], step };
  }
  // A decision is never blind, so its latest form counts. To skip one is to withdraw it.
  if (event.role === 'adjudication' && event.action !== 'undo') {
    return { current: isLabel(event) ? [event] : [], blind: [], voids, step };
  }
  const moment =
    event.action === 'undo'
      ? (before.step?.earlier ?? { ...BEGINNING, voids })
      : { current: [event], blind: isLabel(event) ? [event] : [], voids, step };
  const restores = event.action === 'undo' && before.step?.event.action === 'void';
  return event.shown.length === 0 || restores ? moment : { ...moment, blind: before.blind };
}

/** A label that was voided on one machine is void, whatever was done beside it on another. */
function join(moments: Moment[]): Moment {
  if (moments.length <= 1) return moments[0] ?? BEGINNING;
  const voids = [...new Set(moments.flatMap((moment) => moment.voids))];
  const voided = voids.flatMap(({ labels }) => labels);
  const surviving = (part: 'current' | 'blind') =>
    [...new Set(moments.flatMap((moment) => moment[part]))].filter((e) => !voided.includes(e));
  return { current: surviving('current'), blind: surviving('blind'), voids };
}

/** A withdrawn decision is not: it comes back with the undoing of the one that replaced it. */
function isUndoable({ current, step }: Moment): boolean {
  return current.length === 1 || step?.event.action === 'void';
}

function voidedIn({ current, blind, voids }: Moment): LabelState['voided'] {
  const labels = [...new Set(voids.flatMap((each) => each.labels))];
  if (labels.length === 0) return null;
  const standsIn = slotsOf(blind);
  const ratings = ratingsOf(current.some(answersAny) ? current : labels, labels).filter(
    ({ question, step, shown }) =>
      shown.length === 0 && !standsIn.has(slotOf({ question, step: step ?? undefined })),
  );
  return { labels, reason: contentOf(voids.map(({ event }) => event)).note, ratings };
}

/** Names the place that an answer fills: its question and, if asked per step, its step. */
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

/** What surviving events say together. A question that they dispute is left unanswered. */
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
