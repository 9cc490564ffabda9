import { z } from 'zod';
import { MAX_NESTING, scanJson } from '../../import/logs/json-text.ts';
import { messageOf } from '../../util/errors.ts';
import { isJsonObject, type Json } from '../../util/json.ts';
import { type RuleSet, ruleSetSchema } from './schema.ts';

export type ReadRules = { ruleSet: RuleSet } | { faults: string[] };

/** Reads what was typed or saved: a rule set, or just its list of rules. */
export function readRules(text: string): ReadRules {
  const source = text.trim();
  if (scanJson(source, 0).status === 'too-deep') {
    return { faults: [`The rules are nested more than ${MAX_NESTING} deep.`] };
  }
  let value: Json;
  try {
    value = JSON.parse(source);
  } catch (error) {
    return { faults: [`This is not JSON. ${messageOf(error)}`] };
  }
  const given = Array.isArray(value) ? { rules: value } : value;
  const checked = ruleSetSchema.safeParse(given);
  if (checked.success) return { ruleSet: checked.data };
  return { faults: checked.error.issues.map((issue) => describe(issue, given)) };
}

function describe({ path, message }: z.core.$ZodIssue, given: Json): string {
  const [, index, ...within] = path;
  const rules = isJsonObject(given) && Array.isArray(given.rules) ? given.rules : [];
  if (typeof index !== 'number') return [...path, message].join(': ');
  const rule = rules[index];
  const name = isJsonObject(rule) && typeof rule.id === 'string' ? `“${rule.id}”` : index + 1;
  return `Rule ${name}${within.length > 0 ? `, ${z.core.toDotPath(within)}` : ''}: ${message}`;
}
