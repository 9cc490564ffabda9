import type { JudgeDeletion } from '../contract/judges.ts';
import { counted, listCounts, listNames } from '../util/plural.ts';

/** What deleting a judge would do, a sentence each, for the window and the command line alike. */
export function describeDeletion(judge: string, deletion: JudgeDeletion): string[] {
  const { versions, verdicts, causes, openings, dependents } = deletion;
  if (dependents.length > 0) {
    return [`${judge} cannot be deleted while it is used by ${listNames(dependents)}.`];
  }
  const losses = listCounts([
    [versions, 'saved version'],
    [verdicts, 'verdict'],
    [causes, 'error tag'],
  ]);
  return [
    `Deleting ${judge} erases ${losses} for good. Labels stay.`,
    openings > 0 &&
      `The record stays that ${counted(openings, 'version')} of it had test figures opened, or ran before any split.`,
    verdicts > 0 &&
      'If its verdicts decided which items were labelled, archive it instead: reports need them to weight those labels.',
  ].filter((sentence) => sentence !== false);
}
