interface HiddenRun {
  start: number;
  end: number;
  /** What to draw in place of the hidden characters. */
  label: string;
  count: number;
}

const INVISIBLE = /[[\p{Default_Ignorable_Code_Point}\p{Cc}\u2028\u2029]--[\t\n\r]]/v;
/** Matching emoji is slow, so it is tried only where an emoji could have an invisible part. */
const COMPOUND_EMOJI =
  /(?=\p{Emoji}[\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}])\p{RGI_Emoji}/v;
/** A whole emoji is matched first, since its joiners and selectors are part of what is drawn. */
const EMOJI_OR_INVISIBLE = new RegExp(
  `${COMPOUND_EMOJI.source}|(?<hidden>${INVISIBLE.source}+)`,
  'gv',
);
const TAG_BLOCK = 0xe0000;
const NAMED_IN_FULL = 3;
const NAMES = new Map([
  [0x1b, 'ESC'],
  [0xad, 'SHY'],
  [0x200b, 'ZWSP'],
  [0x200c, 'ZWNJ'],
  [0x200d, 'ZWJ'],
  [0x200e, 'LRM'],
  [0x200f, 'RLM'],
  [0x202c, 'PDF'],
  [0x202d, 'LRO'],
  [0x202e, 'RLO'],
  [0x2060, 'WJ'],
  [0xfeff, 'BOM'],
]);

function labelOf(points: number[]): string {
  // Tag characters mirror ASCII. A model can read a sentence in them that a person cannot see.
  const spelt = points.map((point) => point - TAG_BLOCK).filter((code) => code >= 32 && code < 127);
  if (spelt.length > 0) return `hidden text: ${spelt.map((c) => String.fromCharCode(c)).join('')}`;
  if (points.length > NAMED_IN_FULL) return `${points.length} hidden`;
  const hex = (point: number) => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`;
  return points.map((point) => NAMES.get(point) ?? hex(point)).join(' ');
}

/** Characters that a model reads and a screen does not draw, or that reorder their neighbours. */
export function findHidden(text: string): HiddenRun[] {
  if (!INVISIBLE.test(text)) return [];
  return [...text.matchAll(EMOJI_OR_INVISIBLE)].flatMap(({ groups, index }) => {
    if (!groups?.hidden) return [];
    const points = [...groups.hidden].map((character) => character.codePointAt(0) ?? 0);
    const end = index + groups.hidden.length;
    return [{ start: index, end, label: labelOf(points), count: points.length }];
  });
}
