import { compile } from '../judges/rules/patterns.ts';
import type { UnitRange } from '../model/evidence.ts';
import { literalPattern } from '../util/literal-pattern.ts';
import { MASK_PRESETS, type MaskPreset } from './mask-presets.ts';
import { findNamedSecrets } from './named-secrets.ts';
import type { MaskId } from './settings.ts';

/** Finds what to mask in a text, which may be the value of a named field. */
export type Finder = (text: string, field?: string) => UnitRange[];

/** Blanks out escapes such as `\n`, whose letter would otherwise join the next word. */
function blankEscapes(text: string): string {
  return text.replace(/\\[\\nrt]/g, (escaped) => (escaped === '\\\\' ? escaped : '  '));
}

function presetFinder({
  patterns,
  fields,
  accepts,
  keepsEscapes,
}: Omit<MaskPreset, 'name' | 'description'>): Finder {
  return (text, field) => {
    if (text !== '' && field && fields?.test(field)) return [{ start: 0, end: text.length }];
    const plain = keepsEscapes ? text : blankEscapes(text);
    return patterns.flatMap((pattern) =>
      [...plain.matchAll(pattern)].flatMap(({ 0: match, indices }) => {
        const range = indices?.at(-1);
        return range && (accepts?.(match) ?? true) ? [{ start: range[0], end: range[1] }] : [];
      }),
    );
  };
}

const MODEL_FAMILY =
  /(?<![a-z])(?:(?:chat)?gpt|claude|gemini|gemma|deepseek|llama|qwen|mi[sx]tral|grok|kimi|glm)(?![a-z])/i;

/**
 * Finds only distinctive names. A name such as "baseline" is also an ordinary word, and masking it
 * would hide evidence.
 */
function agentFinder(names: string[]): Finder {
  const partsOf = (name: string) => [name, ...name.split('/'), ...(MODEL_FAMILY.exec(name) ?? [])];
  const isNumbered = (name: string) => name.length >= 4 && /\d/.test(name) && /\p{L}/u.test(name);
  const distinctive = [...new Set(names.flatMap(partsOf))]
    .filter((name) => isNumbered(name) || MODEL_FAMILY.test(name))
    .sort((a, b) => b.length - a.length);
  const either = distinctive.map(literalPattern).join('|');
  const pattern = new RegExp(`(?<![a-z\\d])(?:${either})(?![a-z\\d])`, 'dgi');
  return presetFinder({ patterns: either === '' ? [] : [pattern] });
}

/** Joins overlapping ranges, so that a secret that several patterns find is counted once. */
function anyOf(finders: Finder[]): Finder {
  return (text, field) => {
    const joined: UnitRange[] = [];
    for (const range of finders
      .flatMap((find) => find(text, field))
      .sort((a, b) => a.start - b.start)) {
      const last = joined.at(-1);
      if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
      else joined.push(range);
    }
    return joined;
  };
}

/** What the service must pass in, since `core` cannot read it. */
interface FinderInputs {
  agentNames: string[];
  secretPatterns?: Finder;
}

export function builtInFinder(id: MaskId, { agentNames, secretPatterns }: FinderInputs): Finder {
  if (id === 'agents') return agentFinder(agentNames);
  const preset = presetFinder(MASK_PRESETS[id]);
  if (id !== 'keys') return preset;
  return anyOf([preset, findNamedSecrets, (text) => secretPatterns?.(blankEscapes(text)) ?? []]);
}

export function patternFinder(pattern: string): Finder {
  const expression = compile(pattern);
  return (text) => {
    const found: UnitRange[] = [];
    const matcher = expression.matcher(text);
    while (matcher.find()) found.push({ start: matcher.start(), end: matcher.end() });
    return found.filter(({ start, end }) => end > start);
  };
}
