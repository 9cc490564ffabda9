import type { Answer } from '../../model/label.ts';
import type { Question } from '../../model/rubric.ts';
import type { JsonObject } from '../../util/json.ts';
import type { LlmJudge } from './definition.ts';

const MOST_QUOTES = 3;

export function describeQuestions(questions: Question[]): string {
  return questions
    .map(({ id, title, guidance, options }) =>
      [
        `Question "${id}": ${title}${guidance ? `. ${guidance}` : ''}`,
        ...options.map((option) => `- ${option.id}: ${option.definition ?? option.name}`),
      ].join('\n'),
    )
    .join('\n\n');
}

function describeAnswer({ type, scope, options, when }: Question): string {
  const choices = options.map(({ id }) => JSON.stringify(id)).join(', ');
  const shapes: Partial<Record<Question['type'], string>> = {
    multiple: `a list of any of ${choices}`,
    step: 'a step’s number',
    text: 'a short text',
  };
  const one = shapes[type] ?? `one of ${choices}`;
  const all = scope === 'step' ? `a list with {"step": N, "answer": ${one}} for each step` : one;
  return when ? `${all}; null unless "${when.question}" is "${when.option}"` : all;
}

function statedFor({ probability }: LlmJudge, questions: Question[]): Question[] {
  return probability === 'stated' ? questions.filter(hasProbability) : [];
}

export function hasProbability({ type, scope }: Question): boolean {
  return type === 'binary' && scope === 'trajectory';
}

/** Some servers enforce the schema without showing it to the model, so it is spelled out too. */
export function describeReply(judge: LlmJudge, questions: Question[]): string {
  const stated = statedFor(judge, questions);
  const chance = 'the probability, from 0.5 to 1, that your answer is right';
  if (judge.replyFormat === 'answer-line') {
    return [
      'Reply in exactly this form:',
      `[Answer] ${questions[0]?.options.map(({ id }) => id).join(' or ')}`,
      ...(stated.length > 0 ? [`[Confidence] ${chance}`] : []),
      '[Analysis] your reasons',
    ].join('\n');
  }
  const confident = stated.map(({ id }) => `"${id}"`).join(' and ');
  return [
    'Reply with one JSON object and nothing else. Its fields, in this order:',
    '- "analysis": your reasoning in under 150 words. Refer to steps as "step 3".',
    `- "evidence": a list of up to ${MOST_QUOTES} objects {"step": N, "quote": "..."}. Each quote is a short passage copied exactly from that step.`,
    '- "answers": an object with',
    ...questions.map((question) => `  - "${question.id}": ${describeAnswer(question)}`),
    ...(confident ? [`- "confidence": an object that gives, for ${confident}, ${chance}.`] : []),
  ].join('\n');
}

export function exampleReply({ replyFormat }: LlmJudge, answers: Answer[]): string {
  if (replyFormat === 'answer-line') return `[Answer] ${answers[0]?.value}`;
  const whole = answers.filter(({ step }) => step === undefined);
  return JSON.stringify(Object.fromEntries(whole.map(({ question, value }) => [question, value])));
}

/** Strict schemas need closed objects whose every property is required. */
function closed(properties: JsonObject): JsonObject {
  const required = Object.keys(properties);
  return { type: 'object', properties, required, additionalProperties: false };
}

/** Printable characters that need no escape. */
const PLAIN_CHARACTER = '[ !#-Z^-~\\u00a0-\\ud7ff]';

/** `plain` keeps text to characters from which a weak model cannot build invalid UTF-8. */
export function replySchema(judge: LlmJudge, questions: Question[], plain: boolean): JsonObject {
  // Bounds keep a small model from rambling until it is cut off.
  const text = (maxLength: number) => ({
    type: 'string',
    ...(plain ? { pattern: `^${PLAIN_CHARACTER}{0,${maxLength}}$` } : { maxLength }),
  });
  const list = (items: JsonObject, limits: JsonObject = {}) => ({
    type: 'array',
    items,
    ...limits,
  });
  const step = { type: 'integer' };

  function answerSchema({ type, scope, options, when }: Question): JsonObject {
    const choice = { type: 'string', enum: options.map(({ id }) => id) };
    const shapes: Partial<Record<Question['type'], JsonObject>> = {
      multiple: list(choice, { maxItems: options.length }),
      step,
      text: text(400),
    };
    const one = shapes[type] ?? choice;
    const all = scope === 'step' ? list(closed({ step, answer: one })) : one;
    return when ? { anyOf: [all, { type: 'null' }] } : all;
  }

  const byId = (asked: Question[], schemaOf: (question: Question) => JsonObject) =>
    closed(Object.fromEntries(asked.map((question) => [question.id, schemaOf(question)])));
  const stated = statedFor(judge, questions);
  return closed({
    analysis: text(1500),
    evidence: list(closed({ step, quote: text(300) }), { maxItems: MOST_QUOTES }),
    answers: byId(questions, answerSchema),
    ...(stated.length > 0 && { confidence: byId(stated, () => ({ type: 'number' })) }),
  });
}
