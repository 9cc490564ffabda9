import { booleanOf, fold, numberOf } from '../tables/spelling.ts';
import type { Mapping } from './schema.ts';

/** What a mapping says about reading one judge's field as scores, should it hold any. */
export function mappedScoresOf({ ratings }: Mapping, judge: string, question: string) {
  const rating = ratings.find((each) => each.by === judge && each.question === question);
  if (rating?.type !== 'score' && rating?.type !== 'choice') return undefined;
  const column = rating.path;
  if (rating.type === 'score') {
    const threshold = rating.threshold === undefined ? {} : { [column]: rating.threshold };
    return { column, settings: { trueMeans: { [column]: rating.high }, threshold } };
  }
  const listed = Object.entries(rating.values);
  const sizeOf = (logged: string) => numberOf(fold(logged)) ?? Number(booleanOf(logged));
  const [highest] = listed
    .filter(([logged]) => !Number.isNaN(sizeOf(logged)))
    .sort(([a], [b]) => sizeOf(b) - sizeOf(a));
  return {
    column,
    settings: { trueMeans: highest && { [column]: highest[1] } },
    isListed: (text: string) => listed.some(([logged]) => fold(logged) === fold(text)),
  };
}
