import { isJsonObject } from '../../util/json.ts';
import type { RuleSet } from './schema.ts';

const WIDTH = 64;

/** JSON for a person to edit: what is short, or a plain list, stays on one line. */
export function writeRules({ requireAll, rules }: RuleSet): string {
  return `${write(requireAll ? { rules } : { requireAll, rules }, '')}\n`;
}

function write(value: unknown, indent: string): string {
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  if (!isList && !isJsonObject(value)) return JSON.stringify(value);
  const parts = Object.entries(value).map(
    ([key, member]) => (isList ? '' : `${JSON.stringify(key)}: `) + write(member, inner),
  );
  const line = isList ? `[${parts.join(', ')}]` : `{ ${parts.join(', ')} }`;
  if (line.length <= WIDTH || (isList && !value.some(isJsonObject))) return line;
  const [open, close] = isList ? '[]' : '{}';
  return `${open}\n${parts.map((part) => inner + part).join(',\n')}\n${indent}${close}`;
}
