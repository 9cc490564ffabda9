import { z } from 'zod';
import { parseJson } from '../formats/json-text.ts';
import type { ImportedLabel } from '../import/entries.ts';
import { type Answer, evidenceSchema, exposureSchema } from '../label.ts';
import type { Question } from '../rubric.ts';
import type { VerdictAnswer } from '../verdict.ts';
import type { RawRating } from './read-ratings.ts';
import { type Reading, stepOf } from './read-value.ts';
import { refuse } from './refuse.ts';
import { booleanOf, fold, isMissing, numberOf, partsOf, quote, shareIn } from './spelling.ts';

/** A question, with the reader of its labels. */
export interface Asked {
  question: Question;
  read(text: string): Reading;
}

export interface HumanRow {
  answer?: Answer;
  /** Null when the rater withdrew the answer after seeing the judges. */
  revised?: Answer | null;
  skipped: boolean;
  about: Omit<ImportedLabel, 'rater' | 'answers'>;
}

/** Throws where the row cannot be used. */
export function readHumanRow(rating: RawRating, { question, read }: Asked): HumanRow {
  const { revised = '' } = rating.details;
  const answerOf = (text: string): Answer | undefined => {
    const reading = read(text);
    if (reading.status === 'unreadable') refuse(reading.reason);
    return reading.status === 'answered'
      ? { ...subjectOf(rating, question), value: reading.value }
      : undefined;
  };
  return {
    answer: answerOf(rating.label),
    revised: read(revised).status === 'skipped' ? null : answerOf(revised),
    skipped: read(rating.label).status === 'skipped',
    about: aboutLabel(rating),
  };
}

/** An empty, unknown or unsure label is the judge's failure, and a failure has no probability. */
export function readJudgeRow(rating: RawRating, { question, read }: Asked): VerdictAnswer {
  const reading = read(rating.label);
  const value = reading.status === 'answered' ? reading.value : null;
  const answer = { ...subjectOf(rating, question), value };
  if (value === null) return answer;
  const stated = shareOf(rating, 'probability');
  const confidence = stated === undefined ? shareOf(rating, 'confidence') : undefined;
  if (stated !== undefined && question.type === 'single' && question.options.length === 2) {
    refuse('a probability needs a positive class: name it with --positive');
  }
  if (question.type !== 'binary') return answer;
  if (confidence === undefined)
    return stated === undefined ? answer : { ...answer, probability: stated };
  return {
    ...answer,
    probability: value === question.positive ? confidence : complementOf(confidence),
  };
}

/** Rounded, or 1 - 0.9 would fall into the calibration bin below 0.1. */
export function complementOf(probability: number): number {
  return Number((1 - probability).toFixed(15));
}

function subjectOf({ details: { step = '' } }: RawRating, { id, scope }: Question) {
  if (step === '' || isMissing(step)) {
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

function shareOf({ details }: RawRating, name: 'probability' | 'confidence'): number | undefined {
  const text = details[name];
  if (text === undefined || isMissing(text)) return undefined;
  const share = shareIn(text) ?? Number.NaN;
  return share >= 0 && share <= 1
    ? share
    : refuse(`the ${name} ${quote(text)} is not a number from 0 to 1`);
}

const shownSchema = z.array(exposureSchema);
const evidenceListSchema = z.array(evidenceSchema);

function aboutLabel({ kind, details }: RawRating): HumanRow['about'] {
  const about: HumanRow['about'] = kind === 'adjudicator' ? { role: 'adjudication' } : {};
  const { shown, evidence, note, queue, active_ms: active } = details;
  const isGiven = (text?: string): text is string =>
    text !== undefined && !isMissing(text) && fold(text) !== 'none';
  if (isGiven(shown)) {
    about.shown =
      shownSchema.safeParse(partsOf(fold(shown))).data ??
      refuse(`shown takes verdicts, labels and revealing, not ${quote(shown)}`);
  }
  if (isGiven(evidence)) {
    const spans = evidenceListSchema.safeParse(parseJson(evidence)).data;
    // Other people's tables use this name for a remark in prose.
    if (spans) about.evidence = spans;
    else if (/^\s*\[/.test(evidence))
      refuse('evidence must be a JSON list of step, field, start, end and quote');
    else about.note = evidence;
  }
  if (note) about.note = about.note ? `${note}\n\n${about.note}` : note;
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
  if (isGiven(active)) {
    const milliseconds = numberOf(active.trim()) ?? -1;
    about.activeMs =
      milliseconds >= 0
        ? Math.round(milliseconds)
        : refuse(`active_ms ${quote(active)} is not a duration`);
  }
  return about;
}
