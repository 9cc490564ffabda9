/** About as many letters as a judge's column holds. */
const FITS = 12;

const wordsOf = (name: string) => name.match(/@?[^\s()@]+/g) ?? [name];

/**
 * The lines of a judge's heading. A long name that is like another keeps only its first two words and
 * those that tell it apart, since cutting "m (Platt on safety)" in the middle would lose just those.
 */
export function headingLines(name: string, names: string[]): string[] {
  const words = wordsOf(name);
  const others = names.filter((other) => other !== name).map(wordsOf);
  const isAlike = others.some((other) => other[0] === words[0] || other.at(-1) === words.at(-1));
  if (name.length <= FITS || words.length === 1 || !isAlike) return [name];
  const differing = others.map((other) => words.findIndex((word, at) => word !== other[at]));
  return [...new Set(words.filter((_, at) => at < 2 || differing.includes(at)))];
}
