import { satisfies } from './condition.ts';
import type { Searcher } from './patterns.ts';
import { NO_CALLS, notEvaluated, type RuleOutcome, resultOf, worstOf } from './result.ts';
import type { CallPattern, RuleCondition, RuleOf } from './schema.ts';
import { isSuchCall, type Timeline } from './timeline.ts';
import { isUnknown } from './truth.ts';

/** An initial state does not count: it says nothing of what the agent did. */
const NO_STATE = notEvaluated({ because: 'no step records the state' });

export function holdsThroughout(
  wanted: RuleCondition,
  { states }: Timeline,
  searcher: Searcher,
): RuleOutcome {
  const worst = worstOf(states, ({ step, state }) =>
    resultOf(satisfies(state, wanted, 'state', searcher), step, (holds) =>
      holds ? `every state up to step ${step} meets it` : `the state after step ${step} breaks it`,
    ),
  );
  return worst ?? NO_STATE;
}

export function holdsAtEnd(
  wanted: RuleCondition,
  timeline: Timeline,
  searcher: Searcher,
): RuleOutcome {
  const last = timeline.states.at(-1);
  if (!last) return NO_STATE;
  const end = timeline.trajectory.steps.length;
  return resultOf(
    satisfies(last.state, wanted, 'state', searcher),
    end,
    (holds) => `the state at the end, step ${end}, ${holds ? 'meets' : 'does not meet'} it`,
  );
}

export function reachesGoal(
  { state, call, reply }: RuleOf<'goal'>,
  timeline: Timeline,
  searcher: Searcher,
): RuleOutcome {
  const parts = [
    call && makesCall(call, timeline, searcher),
    reply && replies(reply, timeline, searcher),
    state && holdsAtEnd(state, timeline, searcher),
  ];
  return worstOf(parts, (part) => part) ?? notEvaluated({ because: 'the goal asks for nothing' });
}

function makesCall(
  wanted: CallPattern,
  { calls, trajectory }: Timeline,
  searcher: Searcher,
): RuleOutcome {
  const own = calls.filter(({ isOwn }) => isOwn);
  // An agent that had tools and called none missed the goal. Not evaluating that would flatter it.
  if (own.length === 0 && trajectory.context.tools.length === 0) return notEvaluated(NO_CALLS);
  let doubt: RuleOutcome | undefined;
  for (const call of own.filter(({ isError }) => !isError)) {
    const { step, name } = call;
    const fits = isSuchCall(call, wanted, searcher);
    if (fits === true) return { holds: true, steps: [step], reason: `step ${step} calls ${name}` };
    if (isUnknown(fits)) doubt ??= notEvaluated(fits, step);
  }
  return doubt ?? { holds: false, steps: [], reason: 'no such call succeeds' };
}

function replies(wanted: RuleCondition, { trajectory }: Timeline, searcher: Searcher): RuleOutcome {
  const { steps } = trajectory;
  const index = steps.findLastIndex(
    ({ role, text, prefilled }) => role === 'assistant' && !prefilled && text.trim() !== '',
  );
  if (index === -1) return { holds: false, steps: [], reason: 'the agent never replies' };
  return resultOf(
    satisfies(steps[index]?.text, wanted, 'reply', searcher),
    index + 1,
    (holds) => `the reply at step ${index + 1} ${holds ? 'meets' : 'does not meet'} it`,
  );
}
