import type { Value } from '../model/label.ts';
import { valueKey } from '../model/label-state.ts';
import type { Question } from '../model/rubric.ts';

/** `wrong` is any error on a question that has no positive option. */
export const ERROR_KINDS = ['miss', 'false-alarm', 'wrong'] as const;

export type ErrorKind = (typeof ERROR_KINDS)[number];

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

/** Null where the judge is right. */
export function errorKindOf(
  { positive }: Question,
  answer: Value,
  reference: Value,
): ErrorKind | null {
  if (valueKey(answer) === valueKey(reference)) return null;
  if (positive === undefined) return 'wrong';
  return reference === positive ? 'miss' : 'false-alarm';
}
