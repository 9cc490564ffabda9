import { difference, type Replicated } from '../../stats/bootstrap.ts';
import { type Match, type MatchScore, resampleMatches } from '../../stats/match-scores.ts';
import type { OfTask } from '../../stats/task-mean.ts';
import { type AnswerWithReference, onceEach, type QuestionData } from '../data/question-data.ts';
import { bootstrapped } from '../estimates/to-estimate.ts';
import type { MatchScores } from './types.ts';

type Scores = (score: MatchScore) => Replicated;

export function resampleOn<Item extends OfTask>(
  { codebook: { size, positive }, population }: QuestionData,
  items: Item[],
  matchesOf: (item: Item, match: Match) => void,
): Scores {
  return resampleMatches(items, matchesOf, { categories: size, positive }, population.draws);
}

export const resampleVerdicts = onceEach((data, marked: AnswerWithReference[]) =>
  resampleOn(data, marked, ({ reference, verdict }, match) => match(reference, verdict, 1)),
);

export function matchEstimates(scores: Scores): MatchScores {
  return {
    accuracy: bootstrapped(scores('accuracy')),
    recall: bootstrapped(scores('recall')),
    specificity: bootstrapped(scores('specificity')),
    kappa: bootstrapped(scores('kappa')),
  };
}

/** The first scores minus the second. Both must be of the same items. */
export function matchDifferences(first: Scores, second: Scores): MatchScores {
  return matchEstimates((score) => difference(first(score), second(score)));
}
