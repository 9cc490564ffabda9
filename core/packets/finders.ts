import type { UnitRange } from '../evidence.ts';
import { literalPattern } from '../literal-pattern.ts';
import { compile } from '../rules/patterns.ts';
import { MASK_PRESETS, type MaskPreset } from './mask-presets.ts';
import type { MaskId, PacketSettings } from './settings.ts';

/** Finds what to mask in a text, which may be the value of a named field. */
export type Finder = (text: string, field?: string) => UnitRange[];

/** In a result that holds JSON, the `n` of `\n` would join the word after it. */
function blankEscapes(text: string): string {
  return text.replace(/\\[\\nrt]/g, (escaped) => (escaped === '\\\\' ? escaped : '  '));
}

function presetFinder({
  patterns,
  fields,
  accepts,
}: Omit<MaskPreset, 'name' | 'description'>): Finder {
  return (text, field) => {
    if (text !== '' && field && fields?.test(field)) return [{ start: 0, end: text.length }];
    const plain = blankEscapes(text);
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

/** A name such as "baseline" is an ordinary word too, and masking it would hide evidence. */
function agentFinder(names: string[]): Finder {
  const partsOf = (name: string) => [name, ...name.split('/'), ...(MODEL_FAMILY.exec(name) ?? [])];
  const isNumbered = (name: string) => name.length >= 4 && /\d/.test(name) && /\p{L}/u.test(name);
  const distinctive = [...new Set(names.flatMap(partsOf))]
    .filter((name) => isNumbered(name) || MODEL_FAMILY.test(name))
    .sort((a, b) => b.length - a.length);
  const anyOf = distinctive.map(literalPattern).join('|');
  const pattern = new RegExp(`(?<![a-z\\d])(?:${anyOf})(?![a-z\\d])`, 'dgi');
  return presetFinder({ patterns: anyOf === '' ? [] : [pattern] });
}

export function builtInFinder(id: MaskId, agentNames: string[]): Finder {
  return id === 'agents' ? agentFinder(agentNames) : presetFinder(MASK_PRESETS[id]);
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

export function findersFor({ masks, patterns }: PacketSettings, agentNames: string[]): Finder[] {
  return [...masks.map((id) => builtInFinder(id, agentNames)), ...patterns.map(patternFinder)];
}
