/** The random draws of a bootstrap. */
import { randomLcg } from 'd3-random';
import { memoize } from '../util/memoize.ts';

export const RESAMPLES = 2000;

/** Neighbouring seeds give related streams, so each stratum's seed is offset by a large prime. */
const STRATUM_STRIDE = 2_654_435_761;

/** For each block, how often each resample drew it. Each stratum has its own draws. */
export type Draws = (blocks: number, stratum: number) => Uint16Array[];

/**
 * The same number of blocks always gets the same draws, so statistics of the same items are paired.
 */
export function seededDraws(seed: number, resamples = RESAMPLES): Draws {
  const drawn = (blocks: number, stratum: number) => {
    const random = randomLcg(seed + stratum * STRATUM_STRIDE);
    const counts = new Uint16Array(blocks * resamples);
    for (let resample = 0; resample < resamples; resample++) {
      for (let draw = 0; draw < blocks; draw++) {
        const slot = Math.floor(random() * blocks) * resamples + resample;
        counts[slot] = (counts[slot] ?? 0) + 1;
      }
    }
    return Array.from({ length: blocks }, (_, block) =>
      counts.subarray(block * resamples, (block + 1) * resamples),
    );
  };
  const byStratum = memoize((stratum: number) =>
    memoize((blocks: number) => drawn(blocks, stratum)),
  );
  return (blocks, stratum) => byStratum(stratum)(blocks);
}
