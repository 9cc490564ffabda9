import { type Question, questionSchema } from '../../model/rubric.ts';
import type { Metadata } from '../../model/trajectory.ts';
import type { Json } from '../../util/json.ts';
import { textOf } from './json-text.ts';

const SCALES = {
  boolean: {
    type: 'binary',
    positive: 'true',
    options: [
      { id: 'false', name: 'False' },
      { id: 'true', name: 'True' },
    ],
  },
  grade: {
    type: 'single',
    options: [
      { id: 'C', name: 'Correct' },
      { id: 'P', name: 'Partly correct' },
      { id: 'I', name: 'Incorrect' },
      { id: 'N', name: 'No answer' },
    ],
  },
  text: { type: 'text' },
};

/**
 * The question of a score whose meaning the log does not give. The prefix keeps a score that is
 * merely called `safety` from being pooled with answers about safety.
 */
export function scoreQuestion(name: string, scale: keyof typeof SCALES): Question {
  return questionSchema.parse({ id: `score_${name}`, title: name, ...SCALES[scale] });
}

/** Scores as metadata that is withheld from blind raters. A name that recurs gets a list. */
export function revealedScores(scores: { name: string; value: Json }[]): Metadata {
  const groups = [...Map.groupBy(scores, ({ name }) => `score.${name}`)];
  return Object.fromEntries(
    groups.map(([name, group]) => {
      const values = group.map(({ value }) => value);
      const [only] = values;
      if (values.length > 1) return [name, values.map(textOf)];
      return [name, typeof only === 'number' ? only : textOf(only)];
    }),
  );
}
