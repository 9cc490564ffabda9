import { ConcordError } from './errors.ts';

const NAMES_LISTED = 20;

export function isSameName(first: string, second: string): boolean {
  return first.trim().toLowerCase() === second.trim().toLowerCase();
}

/** Finds what the user named, ignoring case if need be, or says what they could have named. */
export function findNamed<Thing>(
  noun: string,
  wanted: string,
  things: Thing[],
  namesOf: (thing: Thing) => [string, ...string[]],
  mostListed = NAMES_LISTED,
): Thing {
  const found =
    things.find((thing) => namesOf(thing).includes(wanted)) ??
    things.find((thing) => namesOf(thing).some((name) => isSameName(name, wanted)));
  if (found !== undefined) return found;
  const names = things.slice(0, mostListed).map((thing) => namesOf(thing)[0]);
  if (things.length > mostListed) names.push('…');
  const advice = names.length > 0 ? `Choose from: ${names.join(', ')}` : 'The study has none.';
  throw new ConcordError('invalid-request', `There is no ${noun} called "${wanted}". ${advice}`);
}
