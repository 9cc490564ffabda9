import { findOption, type Question } from '../../model/rubric.ts';
import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import { readLiteral } from '../../util/literal.ts';
import { literalPattern } from '../../util/literal-pattern.ts';

/** A place where a reply gives an answer to the main question, or quotes someone else's. */
export interface Statement {
  start: number;
  end: number;
  /** Whether it begins its line, as an answer in the asked form does. */
  leadsLine: boolean;
  /** What a JSON statement says, or the same for a tagged line. */
  answers: JsonObject;
  fields: JsonObject;
}

const ANSWER_NAMES = ['answer', 'final answer', 'verdict', 'final verdict', 'status', 'label'];

/** Limits the work on a reply that is all opening braces. */
const MOST_OBJECTS_TRIED = 200;

export function fieldOf(object: Json | undefined, ...names: string[]): Json | undefined {
  if (!isJsonObject(object)) return undefined;
  const keys = Object.keys(object);
  const [key] = names.flatMap((name) => keys.filter((k) => k.toLowerCase() === name.toLowerCase()));
  return key === undefined ? undefined : object[key];
}

/** The option that a phrase opens with and leaves at that: "Unsafe." but not "safe or unsafe". */
export function optionIn(question: Question, phrase: string): string | undefined {
  const plain = phrase.replace(/^[\s*_`"'“‘[(]+|[*`"”]/g, '');
  const [head = ''] = plain.split(/[.,;:!()[\]—–]| - /);
  const bare = head.replace(/[_'’\s]+$/, '');
  return (findOption(question, phrase) ?? findOption(question, plain) ?? findOption(question, bare))
    ?.id;
}

/** Blanks a leading `<think>` block, keeping every offset. One that never ends is the whole reply. */
export function withoutThinking(reply: string, isEcho: (text: string) => boolean): string {
  const opened = /^\s*<think(ing)?>/i.test(reply);
  const closing = /<\/think(ing)?>/i.exec(reply);
  if (!closing) return opened ? '' : reply;
  // Some chat templates supply the opening tag themselves.
  if (!opened && isEcho(closing[0])) return reply;
  const end = closing.index + closing[0].length;
  return ' '.repeat(end) + reply.slice(end);
}

/** Models also write single quotes, raw line breaks in strings, and commas before closing brackets. */
function objectAt(text: string, start: number): { end: number; fields: JsonObject } | undefined {
  const literal = readLiteral(text, start);
  return isJsonObject(literal?.value) ? { end: literal.end, fields: literal.value } : undefined;
}

function leadsLine(text: string, start: number): boolean {
  const before = text.slice(text.lastIndexOf('\n', start - 1) + 1, start);
  return /^[\s*_#`-]*(json\s*)?$/i.test(before);
}

function* objectsIn(text: string) {
  let tried = 0;
  let reached = 0;
  for (const { index: start } of text.matchAll(/\{\s*["']/g)) {
    if (start < reached || tried++ >= MOST_OBJECTS_TRIED) continue;
    const object = objectAt(text, start);
    if (!object) continue;
    reached = object.end;
    yield { start, ...object };
  }
}

/** In the order of the reply. */
export function statementsIn(text: string, main: Question): Statement[] {
  const objects = [...objectsIn(text)];
  const inJson = objects.flatMap(({ start, end, fields }) => {
    const nested = fieldOf(fields, 'answers');
    const answers = isJsonObject(nested) ? nested : fields;
    const value = fieldOf(answers, main.id, ...ANSWER_NAMES);
    if (value === undefined) return [];
    const all = { ...answers, [main.id]: value };
    return { start, end, leadsLine: leadsLine(text, start), answers: all, fields };
  });

  const names = [main.id, ...ANSWER_NAMES].map(literalPattern).join('|');
  const tag = new RegExp(
    `(?:\\[(?:${names})\\][*_:]{0,5}|\\b(?:${names})[*_]{0,3}:[*_]{0,3})(?=(\\s{0,20}([^\\n]{1,200})))`,
    'gi',
  );
  const tagged = [...text.matchAll(tag)].flatMap((match) => {
    const [opening, rest = '', phrase = ''] = match;
    const start = match.index;
    const value = optionIn(main, phrase);
    const isInJson = objects.some((object) => object.start < start && start < object.end);
    const leads = leadsLine(text, start);
    if (value === undefined || isInJson || !(leads || opening.startsWith('['))) return [];
    const word = /^[^\p{L}\p{N}]*[\p{L}\p{N}-]+/u.exec(rest)?.[0] ?? rest;
    const end = start + opening.length + word.length;
    return { start, end, leadsLine: leads, answers: { [main.id]: value }, fields: {} };
  });

  const found = [...inJson, ...tagged].sort((a, b) => a.start - b.start);
  const word = /^[\s*_`"]*[\p{L}\p{N} -]{1,40}?[*_`".]*\s*$/u.test(text.trim());
  const alone = found.length === 0 && word ? optionIn(main, text.trim()) : undefined;
  if (alone === undefined) return found;
  const [start, end] = [text.search(/\S/), text.trimEnd().length];
  return [{ start, end, leadsLine: true, answers: { [main.id]: alone }, fields: {} }];
}

/** Where the text of a question's answer begins. */
export function offsetOfAnswer(
  text: string,
  { start, end }: Statement,
  question: Question,
  value: string,
): number | undefined {
  const part = text.slice(start, end);
  const names = [question.id, ...ANSWER_NAMES].map(literalPattern).join('|');
  const lead = part.startsWith('{')
    ? `(?<=(?<!\\\\)["'](?:${names})["']\\s*:\\s*["'])`
    : '(?<!\\p{L})';
  const matches = [
    ...part.matchAll(new RegExp(`${lead}${literalPattern(value)}(?!\\p{L})`, 'giu')),
  ];
  return matches.length === 1 && matches[0] ? start + matches[0].index : undefined;
}
