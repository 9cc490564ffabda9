import { z } from 'zod';
import { isJsonObject, type Json } from '../../util/json.ts';
import { JSON_TYPE_NAMES, readJsonc, repeatedFields } from '../../util/jsonc.ts';
import { type RuleSet, ruleSetSchema } from './schema.ts';

export type ReadRules = { ruleSet: RuleSet } | { faults: string[] };

const quoted = (words: readonly unknown[]) => words.map((word) => `"${word}"`).join(', ');

/** In place of zod's own messages, which speak of discriminators and inputs. */
const plainMessage: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'This is missing.';
  switch (issue.code) {
    case 'invalid_type':
      return `This must be ${JSON_TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case 'invalid_value':
      return `This must be one of ${quoted(issue.values)}.`;
    case 'invalid_union':
      return Array.isArray(issue.options)
        ? `This must be one of ${quoted(issue.options)}.`
        : 'This must be text, a number, true, false or null.';
    case 'unrecognized_keys':
      return `There is no field ${quoted(issue.keys)} here.`;
    case 'too_small':
      return 'This must not be empty.';
    case 'too_big':
      return `This is too long: the limit is ${issue.maximum}.`;
    default:
      return undefined;
  }
};

/** Reads a rule set, or just its list of rules. Comments and trailing commas are allowed. */
export function readRules(text: string): ReadRules {
  const read = readJsonc(text.replace(/^\uFEFF/, ''));
  if ('message' in read) return { faults: [`Line ${read.line}: ${read.message}`] };
  const isList = Array.isArray(read.value);
  const given = isList ? { rules: read.value } : read.value;
  const repeated = [...repeatedFields(read.root, isList ? ['rules'] : [])];
  if (repeated.length > 0) {
    return { faults: repeated.map((path) => describe(path, 'This is given twice.', given)) };
  }
  const { data, error } = ruleSetSchema.safeParse(given, { error: plainMessage });
  if (!error) return { ruleSet: data };
  return { faults: error.issues.map(({ path, message }) => describe(path, message, given)) };
}

function describe(path: PropertyKey[], message: string, given: Json): string {
  const [, index, ...within] = path;
  const rules = isJsonObject(given) && Array.isArray(given.rules) ? given.rules : [];
  if (typeof index !== 'number') return [...path, message].join(': ');
  const rule = rules[index];
  const name = isJsonObject(rule) && typeof rule.id === 'string' ? `“${rule.id}”` : index + 1;
  return `Rule ${name}${within.length > 0 ? `, ${z.core.toDotPath(within)}` : ''}: ${message}`;
}
