import type { Answer, Evidence, LabelEvent } from '../../core/label.ts';
import type { Question } from '../../core/rubric.ts';
import { contentOf, type Standing, slotOf } from '../../core/standing.ts';
import { HAND_PICKED_QUEUE } from '../../core/study.ts';
import type { Connection } from '../../db/connection.ts';
import { readExposures } from '../../db/exposures.ts';
import type { listItems } from '../../db/items.ts';
import { originReader } from '../../db/label-origins.ts';
import { type Holder, listHolders, readStanding } from '../../db/labels.ts';
import { listQueues } from '../../db/queues.ts';
import { listQuestions } from '../../db/rubrics.ts';
import { readVerdicts } from '../../db/verdicts.ts';
import type { Columns, Row } from './write-rows.ts';

export const LABEL_COLUMNS = {
  item: 'text',
  rater: 'text',
  label: 'text',
  question: 'text',
  kind: 'text',
  probability: 'number',
  step: 'integer',
  revised: 'text',
  shown: 'text',
  saw_verdicts: 'boolean',
  queue: 'text',
  active_ms: 'integer',
  note: 'text',
  flagged: 'boolean',
  evidence: 'json',
  version: 'text',
  outcome: 'text',
  rationale: 'text',
  run: 'text',
  task: 'text',
  scale: 'text',
  order: 'text',
  positive: 'text',
  meaning: 'integer',
} satisfies Columns;

type Column = keyof typeof LABEL_COLUMNS;
type LabelRow = Partial<Record<Column, string | number | boolean | Evidence[] | null>>;

const SCALES: Record<Question['type'], string> = {
  binary: 'nominal',
  single: 'nominal',
  multiple: 'set',
  ordinal: 'ordinal',
  step: 'step',
  text: 'text',
};

function spell(value: Answer['value']): string {
  if (value === null) return 'unsure';
  return Array.isArray(value) ? value.join(';') || 'none' : String(value);
}

/**
 * `label` is the answer that reports count, which is the blind one where there is one, so the
 * table gives the study's figures. A conflict gives a row for each of its sides.
 */
function* answerRows({ current, blind, ratings }: Standing): Generator<LabelRow> {
  const now = contentOf(current).answers;
  for (const { question, step, revised } of ratings) {
    const slot = slotOf({ question, step: step ?? undefined });
    const inSlot = (answer: Answer) => slotOf(answer) === slot;
    const answering = (events: LabelEvent[]) => events.filter((e) => e.answers.some(inSlot));
    const counted = answering(blind).length > 0 ? answering(blind) : answering(current);
    const revision = now.some(inSlot) ? spell(revised ?? null) : 'skipped';
    for (const event of counted) {
      yield {
        question,
        step,
        label: spell(event.answers.find(inSlot)?.value ?? null),
        revised: revised === undefined ? null : revision,
        shown: event.shown.join(';'),
        queue: event.queue,
        active_ms: event.activeMs,
      };
    }
  }
}

function* raterRows(db: Connection, holder: Holder, firstQuestion: string): Generator<LabelRow> {
  const { item, rater, role } = holder;
  const standing = readStanding(db, holder);
  const { note, flagged, evidence } = contentOf(
    standing.state === 'labelled' ? standing.current : [...standing.blind, ...standing.current],
  );
  const shared = {
    rater,
    kind: role === 'rating' ? 'human' : 'adjudicator',
    saw_verdicts: readExposures(db, item, rater).includes('verdicts'),
  };
  for (const row of answerRows(standing)) yield { ...shared, ...row, note, flagged, evidence };
  if (standing.state === 'skipped' && standing.ratings.length === 0) {
    yield { ...shared, question: firstQuestion, label: 'skipped' };
  }
}

function* judgeRows(db: Connection, item: number): Generator<LabelRow> {
  for (const { judge, version, outcome, rationale, answers } of readVerdicts(
    db,
    item,
    'every meaning',
  )) {
    for (const { question, step, value, probability } of answers) {
      const label = value === null ? '' : spell(value);
      const source = { rater: judge, kind: 'judge', version, outcome, rationale };
      yield { ...source, question, step, label, probability };
    }
  }
}

/** Every label and verdict as a row of a ratings table, with its columns in order. */
export function* labelRows(
  db: Connection,
  items: ReturnType<typeof listItems>,
): Generator<LabelRow> {
  const questions = listQuestions(db);
  const definitions = new Map<unknown, LabelRow>(
    questions.map(({ id, type, options, positive, meaning = 1 }) => [
      id,
      {
        scale: SCALES[type],
        order: options.map((option) => option.id).join(';'),
        positive,
        meaning,
      },
    ]),
  );
  // A queue's id means nothing to another study, which must still know that its items were picked.
  const picked = new Set<unknown>(
    listQueues(db).flatMap(({ id, reason }) => (reason === 'hand-picked' ? id : [])),
  );
  const originOf = originReader(db);
  for (const { key, id, run, task } of items) {
    const rated = listHolders(db, key).flatMap((holder) =>
      [...raterRows(db, holder, questions[0]?.id ?? '')].map((row) =>
        typeof row.queue === 'string'
          ? { ...row, queue: originOf(key, holder.rater, row.queue) }
          : row,
      ),
    );
    for (const row of [...rated, ...judgeRows(db, key)]) {
      const whole: Row = { item: id, run, task, ...definitions.get(row.question), ...row };
      if (picked.has(whole.queue)) whole.queue = HAND_PICKED_QUEUE;
      yield Object.fromEntries(
        Object.keys(LABEL_COLUMNS).map((name) => [name, whole[name] ?? null]),
      );
    }
  }
}
