/** Stands in for one code point. */
export const MASK = '█';

const SUBSCRIPTS = '₀₁₂₃₄₅₆₇₈₉';
const PLACE = /█([₀-₉]+)/u;

/**
 * Two keys of one object, such as two addresses, may mask to the same text. To keep them distinct,
 * the first masked run ends with the key's position in its object: `████₂`.
 */
export function numberMaskedKey(masked: string, place: number): string {
  const digits = String(place).replace(/\d/g, (digit) => SUBSCRIPTS.charAt(Number(digit)));
  return masked.replace(/█+/u, (run) => run.slice(digits.length).padEnd(1, MASK) + digits);
}

export function placeOfMaskedKey(key: string): number | undefined {
  const digits = PLACE.exec(key)?.[1];
  return digits
    ? Number([...digits].map((digit) => SUBSCRIPTS.indexOf(digit)).join(''))
    : undefined;
}

export function standsFor(masked: string, key: string): boolean {
  const [hidden, plain] = [[...masked], [...key]];
  return (
    hidden.length === plain.length &&
    hidden.every((each, at) => each === plain[at] || each === MASK || SUBSCRIPTS.includes(each))
  );
}
