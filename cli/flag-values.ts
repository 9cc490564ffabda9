import { InvalidArgumentError, Option } from 'commander';
import type { z } from 'zod';
import { ConcordError } from '../core/util/errors.ts';

export function parseDecimal(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number.');
}

export function names(text: string): string[] {
  const all = text.split(',').map((name) => name.trim());
  if (!all.includes('')) return all;
  throw new InvalidArgumentError('It must be names between commas, with none empty.');
}

/** Checks flags against the schema whose keys they spell, and names the first that is wrong. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const flag = String(error.issues[0]?.path[0] ?? '').replace(
    /[A-Z]/g,
    (c) => `-${c.toLowerCase()}`,
  );
  throw new ConcordError('invalid-request', `${flag && `--${flag}: `}${error.issues[0]?.message}`);
}

export function oneOf(flag: string, description: string, choices: readonly string[]): Option {
  return new Option(flag, description).choices(choices);
}
