/** The columns that hold one word of a fixed list, which SQLite itself does not enforce. */
import { actionSchema, roleSchema } from '../../core/model/label.ts';
import { modeSchema } from '../../core/model/study.ts';
import { verdictSchema } from '../../core/model/verdict.ts';
import type { Ending, QueueReason } from '../../core/reports/dataset.ts';
import { UnreadableError } from './unreadable.ts';

export const WORDS = {
  'study.mode': modeSchema.options,
  'items.ending': ['finished', 'early', 'error'] satisfies Ending[],
  'queues.reason': ['all', 'random', 'stratified', 'hand-picked'] satisfies QueueReason[],
  'assignments.role': roleSchema.options,
  'label_events.role': roleSchema.options,
  'label_events.action': actionSchema.options,
  'drafts.role': roleSchema.options,
  'verdicts.outcome': verdictSchema.shape.outcome.unwrap().options,
};

export type WordColumn = keyof typeof WORDS;

export const notAWord = (column: WordColumn) =>
  `${column} is not one of ${WORDS[column].join(', ')}`;

export function parseWord<Column extends WordColumn>(
  column: Column,
  stored: string,
): (typeof WORDS)[Column][number] {
  const word = WORDS[column].find((each) => each === stored);
  if (word === undefined) throw new UnreadableError(notAWord(column));
  return word;
}
