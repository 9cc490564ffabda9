import { majorityOf, type VoteSet } from '../stats/votes.ts';

/*
 * The one definition of the reference, and of a judge's error. Answers are numbered by their
 * question's `Codebook`. Screens differ only in which labels they pass in: reports and the Library
 * take the best that the study has (`admissionFor`), and the rest take `EVERY_LABEL`.
 */

/** Where nothing is estimated, a label counts even if it was hand-picked or not blind. */
export const EVERY_LABEL = { includeHandPicked: true, includeNotBlind: true } as const;

/** The adjudicated answer, else the raters' unique majority. `rulings` is null if nobody ruled. */
export function referenceOf(ratings: VoteSet, rulings: VoteSet | null): number | null {
  return majorityOf(rulings ?? ratings);
}

/** `wrong` is any error on a question that has no positive option. */
export const ERROR_KINDS = ['missed', 'false-alarm', 'wrong'] as const;

export type ErrorKind = (typeof ERROR_KINDS)[number];

/** A failure is no verdict and a tie is no reference, so neither is ever right or wrong. */
interface Comparable {
  verdict: number;
  reference: number;
}

export function isWrong({ verdict, reference }: Comparable): boolean {
  return verdict !== reference;
}

/** Null where the judge is right. */
export function errorKindOf(answer: Comparable, positive: number | null): ErrorKind | null {
  if (!isWrong(answer)) return null;
  if (positive === null) return 'wrong';
  return answer.reference === positive ? 'missed' : 'false-alarm';
}
