import { integer } from '../reports/document/numbers.ts';
import { sumOf } from '../stats/arrays.ts';
import { ConcordError } from '../util/errors.ts';
import { findNamed } from '../util/find-named.ts';
import { counted } from '../util/plural.ts';
import type { PlanRequest, Stratum } from './design.ts';

/** A stratum with no label cannot be estimated, and one with a single label has no variance. */
const FEWEST = 2;

type Sized = Omit<Stratum, 'drawn'>;

const fewestOf = ({ size }: Sized) => Math.min(FEWEST, size);

function refuse(message: string): never {
  throw new ConcordError('invalid-request', message);
}

function chosenSizes(strata: Sized[], sizes: PlanRequest['sizes']): Map<Sized, number> {
  return new Map(
    sizes.map(({ stratum: name, size }) => {
      if (strata[0]?.name === '') refuse('Sizes need strata. Say what to stratify by.');
      const stratum = findNamed('stratum', name, strata, (each) => [each.name]);
      if (size < fewestOf(stratum)) {
        refuse(
          `Draw at least ${fewestOf(stratum)} from “${stratum.name}”, or no estimate can speak for its ${counted(stratum.size, 'trajectory')}.`,
        );
      }
      return [stratum, Math.min(size, stratum.size)];
    }),
  );
}

/** Sainte-Laguë apportionment, with each stratum kept between its minimum and its size. */
function apportion(strata: Sized[], total: number, claimOf: (stratum: Sized) => number): number[] {
  const at = (rate: number) =>
    strata.map((each) =>
      Math.min(each.size, Math.max(fewestOf(each), Math.round(rate * claimOf(each)))),
    );
  let [low, high] = [0, total + 1];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (sumOf(at(middle), (count) => count) <= total) low = middle;
    else high = middle;
  }
  // Strata with equal claims all gain a place at the same rate, so any places left go to the first
  // ones.
  const above = at(high);
  let left = total - sumOf(at(low), (count) => count);
  return at(low).map((count, index) => (above[index] !== count && left-- > 0 ? count + 1 : count));
}

/** How many to draw from each stratum. Throws if the sizes would leave a stratum unrepresented. */
export function allocate(
  strata: Sized[],
  { sample, sizes, allocation }: Pick<PlanRequest, 'sample' | 'sizes' | 'allocation'>,
): Stratum[] {
  const drawn = chosenSizes(strata, sizes);
  const chosen = sumOf(drawn.values(), (count) => count);
  const others = strata.filter((stratum) => !drawn.has(stratum));
  const fewest = chosen + sumOf(others, fewestOf);
  if (sample !== undefined && sample < fewest && strata[0]?.name !== '') {
    const given = [...drawn].map(([{ name, size }, count]) =>
      count === size
        ? `all of “${name}”, which has only ${integer(size)}`
        : `${integer(count)} from “${name}”`,
    );
    const rest = others.length > 0 ? `, and each other stratum needs ${FEWEST}` : '';
    refuse(
      given.length > 0
        ? `The sizes take ${given.join(', and ')}${rest}. That is at least ${integer(fewest)}, and the sample is ${integer(sample)}. Lower a size, or draw more.`
        : `A sample of ${sample} is too small: these strata need at least ${integer(fewest)}, since each must have ${FEWEST} for its estimate. Draw more, or use fewer strata.`,
    );
  }
  const rest = Math.min(
    (sample ?? Infinity) - chosen,
    sumOf(others, ({ size }) => size),
  );
  const shares = apportion(others, rest, ({ size }) => (allocation === 'equal' ? 1 : size));
  others.forEach((stratum, index) => {
    drawn.set(stratum, Math.min(rest, shares[index] ?? 0));
  });
  return strata.map((each) => ({ ...each, drawn: drawn.get(each) ?? 0 }));
}
