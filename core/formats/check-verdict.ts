import type { Json } from '../json.ts';
import { type Verdict, type VerdictAnswer, verdictSchema } from '../verdict.ts';

/** What a benchmark's own check found. A null answer means that its result was unreadable. */
export function checkVerdict(
  judge: string,
  answers: VerdictAnswer[],
  rationale: string | null = null,
): Verdict {
  const outcome = answers.some(({ value }) => value !== null) ? 'answered' : 'unreadable';
  return verdictSchema.parse({ judge, outcome, answers, rationale });
}

export function successAnswer(succeeded: boolean | null): VerdictAnswer {
  if (succeeded === null) return { question: 'success', value: null };
  return { question: 'success', value: succeeded ? 'success' : 'failure' };
}

/** The tolerance with which tau-bench counts a reward as full. */
const TOLERANCE = 1e-6;

/** Only a full reward completes the task. One outside 0 to 1 is on a scale that is not known. */
export function rewardVerdicts(judge: string, reward: Json | undefined): Verdict[] {
  if (reward === undefined || reward === null) return [];
  const isShare = typeof reward === 'number' && reward >= 0 && reward <= 1 + TOLERANCE;
  const answer = successAnswer(isShare ? reward >= 1 - TOLERANCE : null);
  return [{ ...checkVerdict(judge, [answer]), reply: JSON.stringify(reward) }];
}
