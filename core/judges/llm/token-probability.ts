import type { TokenChoice } from '../../models/completion.ts';

/** An option that the server did not list gets its upper bound, if that is no more than this. */
const NEGLIGIBLE = 0.01;
/** OpenAI's mark for a token whose probability it does not give. */
const SENTINEL = -9999;

/**
 * The probability of `chosen` rather than `other`, read at the token where the two part ways.
 * `offset` is where `chosen` begins in the tokens' joined text.
 */
export function tokenProbability(
  tokens: TokenChoice[],
  offset: number,
  chosen: string,
  other: string,
): number | undefined {
  const [own, rival] = [chosen.toLowerCase(), other.toLowerCase()];
  let shared = 0;
  while (shared < own.length && own[shared] === rival[shared]) shared++;
  if (shared === own.length || shared === rival.length) return undefined;

  let start = 0;
  const fork = tokens.find(({ token }) => {
    if (start + token.length > offset + shared) return true;
    start += token.length;
    return false;
  });
  if (!fork) return undefined;

  const written = own.slice(0, Math.max(0, start - offset));
  const listed = [fork, ...fork.alternatives.filter(({ token }) => token !== fork.token)]
    .filter(({ logprob }) => logprob > SENTINEL)
    .map(({ token, logprob }) => ({
      spelling: (written ? written + token : token.replace(/^[^\p{L}\p{N}]+/u, '')).toLowerCase(),
      chance: Math.exp(logprob),
    }));
  const massOf = (option: string) =>
    listed
      .filter(({ spelling }) => spelling.length > shared)
      .filter(
        ({ spelling }) =>
          option.startsWith(spelling) ||
          (spelling.startsWith(option) && !/^\p{L}/u.test(spelling.slice(option.length))),
      )
      .reduce((sum, { chance }) => sum + chance, 0);

  // Servers report chances from before sampling, so the two need not add up to one.
  const [mass, rivalMass] = [massOf(own), massOf(rival)];
  if (mass === 0) return undefined;
  if (rivalMass > 0) return mass / (mass + rivalMass);
  const chances = listed.map(({ chance }) => chance);
  const unlisted = Math.max(0, 1 - chances.reduce((sum, chance) => sum + chance, 0));
  const atLeast = mass / (mass + Math.min(unlisted, ...chances));
  return atLeast >= 1 - NEGLIGIBLE ? atLeast : undefined;
}
