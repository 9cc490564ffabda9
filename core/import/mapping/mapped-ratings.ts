import type { Value } from '../../model/label.ts';
import { type Question, questionSchema } from '../../model/rubric.ts';
import { verdictSchema } from '../../model/verdict.ts';
import type { Json } from '../../util/json.ts';
import { textOf } from '../logs/json-text.ts';
import type { MappedLog } from '../logs/log-format.ts';
import { fold, isBlankCell, isUnsure, numberOf } from '../tables/spelling.ts';
import { type MappedRating, mappedOptions } from './schema.ts';

/**
 * The questions that the ratings answer. If the study already has a question, the study's is used.
 */
export function mappedQuestions(ratings: MappedRating[]): Question[] {
  return [...Map.groupBy(ratings, ({ question }) => question)].map(([id, group]) => {
    const choices = group.filter((rating) => rating.type === 'choice');
    const options = [...new Set(group.flatMap(mappedOptions))];
    const positive =
      choices.find((rating) => rating.positive !== undefined)?.positive ??
      group.find((rating) => rating.type === 'score')?.high;
    const choiceType = positive !== undefined && options.length === 2 ? 'binary' : 'single';
    return questionSchema.parse({
      id,
      title: id,
      type: options.length > 0 ? choiceType : group[0]?.type,
      options: options.map((option) => ({ id: option, name: option })),
      ...(choiceType === 'binary' && { positive }),
    });
  });
}

/** `stepNumbers` gives, for each of the log's steps, the number of the step that shows it. */
export function readMappedRatings(
  ratings: MappedRating[],
  at: (path: string | undefined) => Json | undefined,
  stepNumbers: (number | undefined)[],
): Required<Pick<MappedLog, 'labels' | 'verdicts'>> {
  const given = ratings.flatMap((rating) => {
    const logged = at(rating.path);
    const text = textOf(logged).trim();
    const value = valueOfText(rating, text, stepNumbers);
    const isUnanswered = rating.kind === 'human' && value === undefined && isBlankCell(text);
    if (logged === undefined || isUnanswered) return [];
    return { ...rating, text, value, reason: textOf(at(rating.reason)) };
  });
  const humans = given.filter(({ kind }) => kind === 'human');
  const judges = given.filter(({ kind }) => kind === 'judge');
  return {
    labels: [...Map.groupBy(humans, ({ by }) => by)].map(([rater, own]) => ({
      rater,
      // An unreadable value is passed on as text, so that the import rejects the label and keeps
      // the trajectory.
      answers: own.map(({ question, value, text }) => ({
        question,
        value: value ?? (isUnsure(text) ? null : text),
      })),
      note: [...new Set(own.map(({ reason }) => reason))].filter(Boolean).join('\n\n'),
    })),
    verdicts: judges.map(({ by, question, value = null, text, reason }) =>
      verdictSchema.parse({
        judge: by,
        outcome: value === null ? 'unreadable' : 'answered',
        answers: [{ question, value }],
        rationale: reason || null,
        reply: text || null,
      }),
    ),
  };
}

function valueOfText(
  rating: MappedRating,
  text: string,
  stepNumbers: (number | undefined)[],
): Value | undefined {
  if (rating.type === 'text') return text || undefined;
  if (rating.type === 'step') return stepNumbers[(numberOf(text) ?? Number.NaN) - rating.base];
  // A score's answer is filled in once its scale is known. Until then, only 0 and 1 have an answer.
  const values = rating.type === 'score' ? { 0: rating.low, 1: rating.high } : rating.values;
  return Object.entries(values).find(([logged]) => fold(logged) === fold(text))?.[1];
}
