import { TaskMean } from '../../stats/task-mean.ts';
import { Counter } from '../data/basis.ts';
import type { JudgeData, QuestionData, Unit } from '../data/question-data.ts';
import { missing, shareOf } from '../estimates/to-estimate.ts';
import type { Section } from '../estimates/types.ts';
import type { Anchoring } from './types.ts';

/** A blind label whose rater was then shown the verdicts. */
interface Reveal {
  unit: Unit;
  rater: string;
  before: number;
  /** The revised answer. Null for "cannot tell", and for a set or step that nobody else gave. */
  after: number | null;
}

export function forEachReveal(
  { units, codebook, judges, question, population }: QuestionData,
  visit: (reveal: Reveal) => void,
): void {
  if (question.type === 'text' || !population.ratings.some((each) => each.sawVerdicts)) return;
  units.forEach((unit) => {
    if (!judges.some(({ byUnit }) => byUnit[unit.index])) return;
    for (const { rater, role, value, revised, shown, sawVerdicts } of unit.labels) {
      if (role !== 'rating' || !sawVerdicts || shown.includes('verdicts')) continue;
      const before = codebook.find(value);
      if (before === null) continue;
      const after = revised === undefined ? before : codebook.find(revised);
      visit({ unit, rater, before, after });
    }
  });
}

/** The parts of `Anchoring` that a label counts toward, given these judges' answers. */
export function anchoringPartsOf({ unit, before, after }: Reveal, judges: JudgeData[]) {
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
  const revised = after !== before;
  const toward = revised && matchedAfter;
  const away = matchedBefore && !matchedAfter;
  return { revealed: true, revised, differed, toward, away };
}

export function describeAnchoring(data: QuestionData): Section<Anchoring> {
  const { judges, raters } = data;
  const counters = {
    revealed: new Counter(),
    revised: new Counter(),
    differed: new Counter(),
    toward: new Counter(),
    away: new Counter(),
  };
  const overall = new TaskMean();
  const byRater = new Map(raters.map((rater) => [rater, new TaskMean()]));
  const byJudge = judges.map((judge) => ({
    alone: [judge],
    judge: judge.name,
    moved: new TaskMean(),
  }));
  forEachReveal(data, (reveal) => {
    const { entry, task } = reveal.unit;
    counters.revealed.add(entry);
    const { revised, differed, toward, away } = anchoringPartsOf(reveal, judges);
    if (revised) counters.revised.add(entry);
    if (toward) counters.toward.add(entry);
    if (away) counters.away.add(entry);
    if (!differed) return;
    counters.differed.add(entry);
    overall.add(task, Number(toward));
    byRater.get(reveal.rater)?.add(task, Number(toward));
    for (const { alone, moved } of byJudge) {
      const parts = anchoringPartsOf(reveal, alone);
      if (parts.differed) moved.add(task, Number(parts.toward));
    }
  });
  if (counters.revealed.result.count === 0) return missing('no_data');
  return {
    revealed: counters.revealed.result,
    revised: counters.revised.result,
    differed: counters.differed.result,
    toward: counters.toward.result,
    away: counters.away.result,
    rate: shareOf(overall),
    byRater: [...byRater].map(([rater, moved]) => ({ rater, rate: shareOf(moved) })),
    byJudge: byJudge.map(({ judge, moved }) => ({ judge, rate: shareOf(moved) })),
  };
}
