import type { PartSize } from '../contract/sampling.ts';
import { counted } from '../util/plural.ts';
import { type Design, type PlanRequest, sizeOf } from './design.ts';
import { repeatGap } from './turns.ts';

/** With fewer items than this before a repeat, a rater may remember their first answer. */
const SHORT_GAP = 10;

const EXTRAS = [
  ['practice', 'practice item', 'there is no more gold that is new to them'],
  ['checks', 'hidden check', 'there is no more gold that is new to them'],
  ['repeats', 'repeat', 'their part is too short'],
] as const;

interface Outcome {
  design: Design;
  parts: PartSize[];
  /** How many items had to go to a rater who had already had them. */
  met: number;
  /** Whether a rater in the study sees verdicts on what they have labelled. */
  revealsVerdicts: boolean;
}

/** Warnings that a plan differs from the request, or will support less than it seems to. */
export function* warningsOf(
  planRequest: PlanRequest,
  { design, parts, met, revealsVerdicts }: Outcome,
): Generator<string> {
  const { drawn, frame } = sizeOf(design);
  if (design.within && !design.discover) {
    yield design.within.isOfRuns
      ? 'By itself, this sample stands only for the runs that it is drawn from. Filter a report to them.'
      : 'A sample of a filtered list does not stand for the study, so its labels count as hand-picked. To draw more of some trajectories and keep the estimates, use strata.';
  }
  if (!planRequest.discover && planRequest.sample !== undefined && planRequest.sample !== drawn) {
    yield drawn === frame
      ? `Only ${counted(frame, 'trajectory')} can be drawn, so the plan takes them all.`
      : `The strata’s sizes add up to ${drawn}, not ${planRequest.sample}.`;
  }
  for (const { name, size, drawn } of design.strata) {
    const asked = planRequest.sizes.find(
      ({ stratum }) => stratum.toLowerCase() === name.toLowerCase(),
    );
    if (asked && asked.size > size) yield `“${name}” has only ${size}, so the plan takes them all.`;
    if (!asked && planRequest.sizes.length > 0 && planRequest.sample === undefined) {
      yield `“${name}” has no size, so the plan takes all ${drawn}. Give it one, or give the sample a size.`;
    }
  }
  if (met > 0) {
    yield `${counted(met, 'trajectory')} went to raters who have had ${met === 1 ? 'it' : 'them'} before, as a hidden check or in another queue. Their earlier label is used, if it was blind. Add a rater to get a fresh one.`;
  }
  const idle = parts.filter(({ ratings }) => ratings === 0).map(({ rater }) => rater);
  if (idle.length > 0) yield `There is nothing to assign to ${idle.join(', ')}.`;

  const busy = parts.filter(({ ratings }) => ratings > 0);
  for (const [kind, noun, why] of EXTRAS) {
    const fewest = Math.min(...busy.map((part) => part[kind]));
    if (fewest < (planRequest[kind] ?? 0))
      yield `Some raters get ${counted(fewest, noun)}, not ${planRequest[kind]}: ${why}.`;
  }
  if (busy.every(({ repeats }) => repeats === 0)) return;
  const gap = Math.min(...busy.map(({ ratings, checks }) => repeatGap(ratings + checks)));
  if (gap < SHORT_GAP) {
    yield `A repeat may come only ${counted(gap, 'item')} after its first showing, so raters may remember their answers.`;
  }
  if (revealsVerdicts) {
    yield 'In this study’s mode, raters see the verdicts before a repeat. Blind packets avoid that.';
  }
}
