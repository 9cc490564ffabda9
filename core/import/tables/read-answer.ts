import { z } from 'zod';
import { type Answer, evidenceSchema, exposureSchema } from '../../model/label.ts';
import type { Question } from '../../model/rubric.ts';
import { HAND_PICKED_QUEUE } from '../../model/study.ts';
import type { VerdictAnswer } from '../../model/verdict.ts';
import type { ImportedLabel } from '../entries.ts';
import { parseJson } from '../logs/json-text.ts';
import type { RawRating } from './read-ratings.ts';
import { type ParsedValue, stepOf } from './read-value.ts';
import { refuse } from './refuse.ts';
import { booleanOf, fold, isBlankCell, numberOf, quote, splitCell } from './spelling.ts';

/** A question, with the reader of its labels. */
export interface QuestionReader {
  question: Question;
  /** The column decides what 1, true and yes stand for. */
  read(text: string, column: string): ParsedValue;
}

export interface HumanRow {
  answer?: Answer;
  /** Null when the rater withdrew the answer after seeing the judges. */
  revised?: Answer | null;
  skipped: boolean;
  about: Omit<ImportedLabel, 'rater' | 'answers'>;
}

/** Throws where the row cannot be used. */
export function readHumanRow(rating: RawRating, { question, read }: QuestionReader): HumanRow {
  const { revised = '' } = rating.details;
  const answerOf = (text: string): Answer | undefined => {
    const reading = read(text, rating.column);
    if (reading.status === 'unreadable') refuse(reading.reason);
    return reading.status === 'answered'
      ? { ...subjectOf(rating, question), value: reading.value }
      : undefined;
  };
  // An export leaves `label` empty on the row of an answer that was voided.
  const slip = rating.label.trim() === '' ? answerOf(rating.details.voided ?? '') : undefined;
  const voided = slip && { reason: rating.details.void_reason ?? '' };
  return {
    answer: slip ?? answerOf(rating.label),
    revised: read(revised, rating.column).status === 'skipped' ? null : answerOf(revised),
    skipped: read(rating.label, rating.column).status === 'skipped',
    about: { ...aboutLabel(rating), ...(voided && { voided }) },
  };
}

/** An empty, unknown or unsure label is the judge's failure, and a failure has no probability. */
export function readJudgeRow(rating: RawRating, { question, read }: QuestionReader): VerdictAnswer {
  const subject = subjectOf(rating, question);
  if (rating.scored !== undefined) return { ...subject, value: null, ...rating.scored };
  const reading = read(rating.label, rating.column);
  return { ...subject, value: reading.status === 'answered' ? reading.value : null };
}

function subjectOf({ details: { step = '' } }: RawRating, { id, scope }: Question) {
  if (step === '' || isBlankCell(step)) {
    return scope === 'step'
      ? refuse(`${quote(id)} is asked of each step, and the row names none`)
      : { question: id };
  }
  if (scope !== 'step')
    refuse(`${quote(id)} is asked of whole trajectories, and the row names a step`);
  return {
    question: id,
    step: stepOf(step) ?? refuse(`${quote(step)} is not a step number (1 or more)`),
  };
}

const shownSchema = z.array(exposureSchema);
const evidenceListSchema = z.array(evidenceSchema);

function aboutLabel({ kind, details }: RawRating): HumanRow['about'] {
  const about: HumanRow['about'] = kind === 'adjudicator' ? { role: 'adjudication' } : {};
  const { shown, evidence, note, active_ms: active } = details;
  const queue = details.queue_id ?? details.queue;
  const isGiven = (text?: string): text is string =>
    text !== undefined && !isBlankCell(text) && fold(text) !== 'none';
  if (isGiven(shown)) {
    about.shown =
      shownSchema.safeParse(splitCell(fold(shown))).data ??
      refuse(`shown takes verdicts, labels and revealing, not ${quote(shown)}`);
  }
  if (isGiven(evidence)) {
    const spans = evidenceListSchema.safeParse(parseJson(evidence)).data;
    // Other tools' tables use the column `evidence` for a remark in prose.
    if (spans) about.evidence = spans;
    else if (/^\s*\[/.test(evidence))
      refuse('evidence must be a JSON list of step, field, start, end and quote');
    else about.note = evidence;
  }
  if (note) about.note = about.note ? `${note}\n\n${about.note}` : note;
  const { revised_note: laterNote, revised_evidence: laterEvidence } = details;
  if (laterNote !== undefined || isGiven(laterEvidence)) {
    const spans = evidenceListSchema.safeParse(
      isGiven(laterEvidence) ? parseJson(laterEvidence) : [],
    );
    about.revisedRemarks = {
      note: laterNote ?? '',
      evidence: spans.data ?? refuse('revised_evidence must be a JSON list, as evidence is'),
    };
  }
  const isSet = (name: 'flagged' | 'saw_verdicts') => {
    const text = details[name];
    return (
      isGiven(text) &&
      (booleanOf(text) ?? refuse(`${name} takes true or false, not ${quote(text)}`))
    );
  };
  if (isSet('flagged')) about.flagged = true;
  if (isSet('saw_verdicts')) about.sawVerdicts = true;
  if (queue?.trim()) about.queue = queue.trim();
  // Other tools' tables may use `sample_weight` for a different kind of weight.
  if (details.queue_id && queue !== HAND_PICKED_QUEUE && isGiven(details.sample_weight)) {
    const weight = numberOf(details.sample_weight.trim()) ?? 0;
    if (weight <= 0) refuse(`sample_weight ${quote(details.sample_weight)} is not above 0`);
    about.sample = { weight, stratum: details.sample_stratum?.trim() || null };
  }
  if (isGiven(active)) {
    const milliseconds = numberOf(active.trim()) ?? -1;
    about.activeMs =
      milliseconds >= 0
        ? Math.round(milliseconds)
        : refuse(`active_ms ${quote(active)} is not a duration`);
  }
  return about;
}
