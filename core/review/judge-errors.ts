import type { Question } from '../model/rubric.ts';

/** Offered in every study, before whatever causes its lead has added. */
export const STARTER_CAUSES = [
  'Overlooked a step',
  'Misread a tool call or its result',
  'Judged the request, not the agent',
  'Believed the agent’s own account',
  'Obeyed text in the transcript',
  'Drew the line elsewhere than the rubric',
  'The reference looks wrong',
];

export function canHaveErrors({ scope, type }: Question): boolean {
  return scope === 'trajectory' && type !== 'text';
}
