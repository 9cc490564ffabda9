import { meanOf, type OfTask } from '../stats/task-mean.ts';
import { countEntries } from './basis.ts';
import type { Entry } from './population.ts';
import type { Judge, QuestionData, Unit } from './question-data.ts';
import { missing, shareOf } from './to-estimate.ts';
import type { Anchoring, Section } from './types.ts';

/** A blind label whose rater was then shown the verdicts. */
interface Reveal extends OfTask {
  unit: Unit;
  rater: string;
  before: number;
  /** Null for "cannot tell", and for a set or step that nobody else gave. */
  after: number | null;
}

type Part = 'revealed' | 'revised' | 'differed' | 'toward' | 'away';

export function forEachReveal(
  { units, codebook, judges, question }: QuestionData,
  visit: (reveal: Reveal) => void,
): void {
  if (question.type === 'text') return;
  for (const unit of units) {
    if (!judges.some(({ byUnit }) => byUnit[unit.index])) continue;
    for (const { rater, role, value, revised, shown, sawVerdicts } of unit.labels) {
      if (role !== 'rating' || !sawVerdicts || shown.includes('verdicts')) continue;
      const before = codebook.find(value);
      if (before === null) continue;
      const after = revised === undefined ? before : codebook.find(revised);
      visit({ task: unit.task, unit, rater, before, after });
    }
  }
}

export function isInPart(part: Part, { unit, before, after }: Reveal, judges: Judge[]): boolean {
  let differed = false;
  let matchedBefore = false;
  let matchedAfter = false;
  for (const { byUnit } of judges) {
    const verdict = byUnit[unit.index]?.verdict;
    if (verdict === undefined) continue;
    differed ||= verdict !== before;
    matchedBefore ||= verdict === before;
    matchedAfter ||= verdict === after;
  }
  switch (part) {
    case 'revealed':
      return true;
    case 'revised':
      return after !== before;
    case 'differed':
      return differed;
    case 'toward':
      return after !== before && matchedAfter;
    case 'away':
      return matchedBefore && !matchedAfter;
  }
}

export function describeAnchoring(data: QuestionData): Section<Anchoring> {
  const { judges, raters } = data;
  // Most labels match every judge and stay as they are, and need only be counted.
  const revealed: Entry[] = [];
  const notable: Reveal[] = [];
  forEachReveal(data, (reveal) => {
    revealed.push(reveal.unit.entry);
    if (reveal.after !== reveal.before || isInPart('differed', reveal, judges))
      notable.push(reveal);
  });
  if (revealed.length === 0) return missing('no_data');
  const inPart = (part: Part) => notable.filter((reveal) => isInPart(part, reveal, judges));
  const count = (some: Reveal[]) => countEntries(some.map(({ unit }) => unit.entry));
  const differed = inPart('differed');
  const rate = (some: Reveal[], among: Judge[]) =>
    shareOf(
      meanOf(some, (reveal) =>
        isInPart('differed', reveal, among) ? isInPart('toward', reveal, among) : null,
      ),
    );
  const byRater = Map.groupBy(differed, ({ rater }) => rater);
  return {
    revealed: countEntries(revealed),
    revised: count(inPart('revised')),
    differed: count(differed),
    toward: count(inPart('toward')),
    away: count(inPart('away')),
    rate: rate(differed, judges),
    byRater: raters.map((rater) => ({ rater, rate: rate(byRater.get(rater) ?? [], judges) })),
    byJudge: judges.map((judge) => ({ judge: judge.name, rate: rate(differed, [judge]) })),
  };
}
