import { InvalidArgumentError } from 'commander';
import { faultInPattern } from '../core/judges/rules/patterns.ts';
import { MASK_IDS, type MaskId } from '../core/packets/settings.ts';
import { names } from './flag-values.ts';

export function addMasks(list: string, earlier: MaskId[] = []): MaskId[] {
  const named = names(list).map((name) => {
    const id = MASK_IDS.find((known) => known === name);
    if (!id) throw new InvalidArgumentError(`The masks are ${MASK_IDS.join(', ')}.`);
    return id;
  });
  return [...earlier, ...named];
}

export function addPattern(pattern: string, earlier: string[] = []): string[] {
  const fault = faultInPattern(pattern);
  if (fault) throw new InvalidArgumentError(fault);
  return [...earlier, pattern];
}
