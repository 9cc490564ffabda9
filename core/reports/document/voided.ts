import { counted, listNames } from '../../util/plural.ts';

import type { QuestionOutline } from '../page-reports.ts';
import { type Prose, present } from './model.ts';
import { number, withInterval } from './numbers.ts';

const MOST_NAMED = 4;

/** Labels are voided after the reveal, so readers also get the headlines as if none had been. */
export function voidedCaution(question: QuestionOutline): Prose | null {
  const { withVoided, excluded } = question;
  if (!withVoided) return null;
  const { agreement, trueRates, sampledPart } = withVoided;
  const [rate] = question.type === 'binary' ? trueRates : [];
  const judges = Object.entries(sampledPart?.judges ?? withVoided.judges);
  const figures = present([
    agreement.alpha.value !== null && `alpha is ${number(agreement.alpha.value)}`,
    ...judges.slice(0, MOST_NAMED).map(([name, { recall, accuracy }]) => {
      const [measure, { value }] =
        recall.value === null ? ['accuracy', accuracy] : ['recall', recall];
      return value !== null && `${name}’s ${measure} is ${number(value)}`;
    }),
    rate?.humanOnly.value != null &&
      `the human rate is ${withInterval(rate.humanOnly, 'wholePercent')}`,
  ]);
  const { count } = excluded.voided;
  return present([
    `${counted(count, 'label')} ${count === 1 ? 'was voided as a slip' : 'were voided as slips'}.`,
    figures.length > 0 && ` With ${count === 1 ? 'it' : 'them'}, ${listNames(figures)}.`,
  ]);
}
