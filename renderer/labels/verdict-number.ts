import { formatScore, type VerdictAnswer } from '../../core/model/verdict.ts';

/** Two decimals, except where rounding would show an uncertain probability as 0 or 1. */
function formatProbability(probability: number): string {
  if (probability > 0.99 && probability < 1) return '>0.99';
  return probability > 0 && probability < 0.01 ? '<0.01' : probability.toFixed(2);
}

/** A verdict's probability or score: the bare number, a short phrase, and a sentence for a tooltip. */
export function describeNumber({ probability, score, scale }: VerdictAnswer, positive: string) {
  if (probability !== undefined) {
    const number = formatProbability(probability);
    return {
      number,
      phrase: `P(${positive}) ${number}`,
      sentence: `Probability of ${positive}: ${number}`,
    };
  }
  if (score === undefined) return undefined;
  const number = formatScore(score, scale);
  const range = scale ? `, on a scale from ${scale.low} to ${scale.high}` : '';
  const turned = scale?.reversed ? ', counted from the other end than the judge’s own' : '';
  return {
    number,
    phrase: `${positive} score ${number}`,
    sentence: `Score for ${positive}: ${formatScore(score)}${range}${turned}`,
  };
}
