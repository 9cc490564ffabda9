import { ConcordError } from '../../util/errors.ts';
import { readWeighted } from '../weighting/read-weighted.ts';
import type { Population } from './population.ts';
import type { JudgeData, QuestionData } from './question-data.ts';

export function questionNamed(population: Population, id: string): QuestionData {
  const question = population.dataset.questions.find((each) => each.id === id);
  if (!question) throw new ConcordError('not-found', `The study has no question "${id}".`);
  return readWeighted(population, question);
}

export function judgeNamed({ judges, question }: QuestionData, name: string): JudgeData {
  const judge = judges.find((each) => each.name === name);
  if (judge) return judge;
  const message = `The judge "${name}" has no verdicts on "${question.id}" among these items.`;
  throw new ConcordError('not-found', message);
}
