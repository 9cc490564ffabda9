import { flushDrafts } from '../labels/sessions.ts';

/** The warning shown before a plan or a queue is removed. */
export const UNMERGED_LABELS =
  'If it has gone out in packets, raters may have labels that you have not merged. Those would be kept, and would count in no headline figure unless you made the same plan again.';

/** Saves the rater's draft first, since the change can move them to another item. */
export async function changeStudy<Result>(change: () => Promise<Result>): Promise<Result> {
  await flushDrafts();
  return change();
}
