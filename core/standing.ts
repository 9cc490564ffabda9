import type { Rating } from './dataset.ts';
import { canonicalJson } from './json.ts';
import type { Answer, LabelContent, LabelEvent } from './label.ts';

export type StandingRating = Pick<
  Rating,
  'question' | 'step' | 'status' | 'value' | 'shown' | 'revised' | 'queue'
>;

/** Where one rater stands on one item. It follows from their events alone, in any order. */
export interface Standing {
  state: 'open' | 'labelled' | 'skipped' | 'conflict';
  /** The events that nothing supersedes, which the next event must name. */
  heads: string[];
  /** The events in force now. Several survive when they were made apart, as on two machines. */
  current: LabelEvent[];
  /** The last labels made before anything was revealed. */
  blind: LabelEvent[];
  ratings: StandingRating[];
}

interface Moment {
  current: LabelEvent[];
  blind: LabelEvent[];
  /** What an undo goes back to. */
  earlier?: Moment;
}

const BEGINNING: Moment = { current: [], blind: [] };

export function standingOf(events: LabelEvent[]): Standing {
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

  const { current, blind } = join(heads.map(after));
  return { state: stateOf(current), heads, current, blind, ratings: ratingsOf(current, blind) };
}

/**
 * Once something has been revealed, neither an edit nor an undo reaches the blind label. If they
 * did, raters would withdraw just the labels that the judges dispute, and flatter the judges.
 */
function advance(before: Moment, event: LabelEvent): Moment {
  // A decision is never blind, so its latest form counts. To skip one is to withdraw it.
  if (event.role === 'adjudication' && event.action !== 'undo') {
    return { current: event.action === 'label' ? [event] : [], blind: [], earlier: before };
  }
  const moment =
    event.action === 'undo'
      ? (before.earlier ?? BEGINNING)
      : { current: [event], blind: event.action === 'label' ? [event] : [], earlier: before };
  return event.shown.length === 0 ? moment : { ...moment, blind: before.blind };
}

function join(moments: Moment[]): Moment {
  if (moments.length <= 1) return moments[0] ?? BEGINNING;
  return {
    current: [...new Set(moments.flatMap((moment) => moment.current))],
    blind: [...new Set(moments.flatMap((moment) => moment.blind))],
  };
}

/** Names the place that an answer fills: its question and, if asked per step, its step. */
export function slotOf({ question, step }: Pick<Answer, 'question' | 'step'>): string {
  return `${step ?? ''}:${question}`;
}

/** Equal for equal answers, whatever the order of a set's members. */
export function fingerprintOf(value: Answer['value']): string {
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
      else if (fingerprintOf(slot.answer.value) !== fingerprintOf(answer.value))
        slot.disputed = true;
    }
  }
  return slots;
}

function stateOf(current: LabelEvent[]): Standing['state'] {
  if (current.length === 0) return 'open';
  if (current.every((event) => event.action === 'skip')) return 'skipped';
  return [...slotsOf(current).values()].some((slot) => slot.disputed) ? 'conflict' : 'labelled';
}

function ratingsOf(current: LabelEvent[], blind: LabelEvent[]): StandingRating[] {
  const latest = slotsOf(current);
  const counted = new Map([...latest, ...slotsOf(blind)]);
  return [...counted].map(([name, { answer, event, disputed }]) => {
    const { question, step = null, value } = answer;
    const rating = { question, step, shown: event.shown, queue: event.queue };
    if (disputed) return { ...rating, status: 'conflict', value: null };
    const now = latest.get(name);
    const revised = now && !now.disputed ? now.answer.value : null;
    const unchanged = fingerprintOf(revised) === fingerprintOf(value);
    const status = value === null ? 'unsure' : 'answered';
    return unchanged ? { ...rating, status, value } : { ...rating, status, value, revised };
  });
}

/** What surviving events say together. A question that they dispute is left unanswered. */
export function contentOf(events: LabelEvent[]): LabelContent {
  const agreed = [...slotsOf(events).values()].filter((slot) => !slot.disputed);
  return {
    answers: agreed.map((slot) => slot.answer),
    evidence: events.flatMap((event) => event.evidence),
    note: [...new Set(events.map((event) => event.note))].filter(Boolean).join('\n'),
    flagged: events.some((event) => event.flagged),
  };
}
