import { counted, listNames } from '../../util/plural.ts';
import { materialBounds, valueOrBounds } from '../document/bounds.ts';
import { present } from '../document/model.ts';
import { integer, percent } from '../document/numbers.ts';
import type { JudgesContext } from '../document/subject.ts';
import { complement } from '../estimates/bounds.ts';
import { hidesTestFigures, type ShownJudge } from './shown-judges.ts';

const MOST_NAMED = 3;

/** A judge is called the best only if it was shown to beat every other. */
export function judgesFinding(subject: JudgesContext, judges: ShownJudge[]): string {
  const { bestJudge } = subject.question;
  const contenders = bestJudge.contenders.flatMap((name) =>
    judges.filter((each) => each.name === name),
  );
  const [leader] = contenders;
  if (!leader) return withNoLeader(subject, judges);
  const mark = contenders.some(({ provisional }) => provisional) ? ' (provisional)' : '';
  const scored = judges.filter(({ items }) => items > 0).length;
  if (contenders.length === 1) {
    const rank =
      bestJudge.judge === null
        ? ''
        : ` is the ${scored === 2 ? 'better of two' : `best of ${scored}`} judges: it`;
    return `${leader.name}${rank} ${performanceOf(subject, leader)}${mark}`;
  }
  let who = `${contenders.length} of the ${scored} judges`;
  if (contenders.length <= MOST_NAMED) who = listNames(contenders.map(({ name }) => name));
  else if (contenders.length === scored) who = `The ${scored} judges`;
  const because =
    bestJudge.judge === null && bestJudge.code === 'missing_answers'
      ? ' while answers are missing'
      : '';
  // Their recalls may differ widely, with false alarms that make up for it.
  const measure = contenders.every(({ recall }) => recall.value !== null)
    ? ' on balanced accuracy'
    : '';
  return `${who} cannot be told apart${measure}${because}: they ${rangeOf(subject, contenders)}${mark}`;
}

function withNoLeader(subject: JudgesContext, judges: ShownJudge[]): string {
  const oneSided = judges.find(
    ({ accuracy }) => accuracy.value === null && accuracy.code === 'chosen_by_verdict',
  );
  if (!oneSided) return `No judge gave a usable answer on a labelled ${subject.noun}`;
  const { name, precision, npv } = oneSided;
  const [share, verb] = precision.value === null ? [npv, 'clears'] : [precision, 'flags'];
  return share.value === null
    ? `${name} always gives one answer, so it cannot be scored`
    : `${name} is right about ${valueOrBounds(share)} of what it ${verb}; its recall needs labels on the rest`;
}

function rangeOf(subject: JudgesContext, judges: ShownJudge[]): string {
  const byRecall = judges.every(({ recall }) => recall.value !== null);
  const values = judges.flatMap(({ recall, accuracy }) => {
    const estimate = byRecall ? recall : accuracy;
    const bounds = materialBounds(estimate);
    return bounds ? [bounds.least, bounds.most] : (estimate.value ?? []);
  });
  const range = [...new Set([Math.min(...values), Math.max(...values)].map(percent))].join(' to ');
  return byRecall
    ? `catch ${range} of ${subject.positive} ${subject.nouns}`
    : `match the reference exactly ${range} of the time`;
}

/** Recall or accuracy alone would flatter a constant judge, so false alarms or kappa come with it. */
function performanceOf(subject: JudgesContext, judge: ShownJudge): string {
  const { name, recall, specificity, accuracy, kappa, items, failed, undecided, passedOver } =
    judge;
  const byRecall = recall.value !== null;
  const isBounded = (byRecall ? [recall, specificity] : [accuracy]).some(materialBounds);
  const gaps = present([
    failed > 0 && `its ${counted(failed, 'failure')}`,
    undecided > 0 && `${integer(undecided)} that raters left undecided`,
    passedOver > 0 && `the ${integer(passedOver)} that it was not given`,
  ]);
  const tried = integer(items + failed);
  return present([
    byRecall
      ? `catches ${valueOrBounds(recall)} of ${subject.positive} ${subject.nouns}`
      : `matches the reference exactly ${valueOrBounds(accuracy)} of the time`,
    byRecall &&
      specificity.value !== null &&
      ` at a false alarm rate of ${valueOrBounds(complement(specificity))}`,
    !byRecall && kappa.value !== null && ` (kappa ${valueOrBounds(kappa, 'decimal')})`,
    items + failed + passedOver < subject.question.reference.items &&
      (hidesTestFigures(subject, name)
        ? `, on ${tried} from development tasks`
        : `, on the ${tried} that it judged`),
    isBounded && gaps.length > 0 && `, depending on ${listNames(gaps)}`,
  ]).join('');
}
