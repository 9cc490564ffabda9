import type { NewMeaning, QuestionChange, Revision } from '../contract/rubrics.ts';
import { counted } from '../util/plural.ts';

const REASONS: Record<NewMeaning, string> = {
  forced: 'Earlier answers do not fit it, so it is asked again.',
  follows: 'It depends on a question whose meaning changes, so it is asked again.',
  chosen: 'Its meaning changes, so it is asked again.',
  restored: 'It takes back its earlier meaning, and the answers that were given under it.',
};

/** What becomes of a question's answers. */
export function describeOutcome({ presence, newMeaning, answers }: QuestionChange): string {
  const kept = (how: string) =>
    answers > 0 ? `Its ${counted(answers, 'answer')} will ${how}.` : '';
  if (newMeaning) return `${REASONS[newMeaning]} ${kept('be kept and reported apart')}`.trim();
  if (presence === 'removed') return `It is no longer asked. ${kept('stay in reports')}`.trim();
  return kept('still count');
}

/**
 * The work that saving the rubric would cause. The first sentence says how many labels are asked
 * again.
 */
export function describeCost(revision: Revision): [string, ...string[]] {
  const { raters, notBlind, adjudications } = revision.waiting;
  const { gold, judges, packetsOut, missingExamples } = revision;
  const labels = raters.reduce((sum, rater) => sum + rater.labels, 0);
  const each = raters.map(({ name, labels }) => `${name} ${labels.toLocaleString('en')}`);
  const remarks: [count: number, sentence: string][] = [
    [
      notBlind,
      `For ${notBlind.toLocaleString('en')} of them the rater has since seen verdicts, other labels or revealing fields, so the new answer will not be blind.`,
    ],
    [adjudications, `${counted(adjudications, 'adjudication')} must be made again.`],
    [gold, `${counted(gold, 'gold item')} will need a new known answer.`],
    [
      judges.length,
      `The verdicts of ${judges.join(', ')} stay with the earlier meaning. To measure a judge against the new labels, run it or import its verdicts again.`,
    ],
    [
      packetsOut,
      `Send ${counted(packetsOut, 'updated packet')}. Labels that come back on an older version are kept as that version.`,
    ],
    [
      missingExamples,
      `Raters will not see ${counted(missingExamples, 'example')} whose trajectory is not in this study.`,
    ],
  ];
  return [
    labels === 0
      ? 'No label here needs answering again.'
      : `${counted(labels, 'label')} will be queued for a new answer (${each.join(', ')}).`,
    ...remarks.flatMap(([count, sentence]) => (count > 0 ? sentence : [])),
  ];
}
