import type { Option, Question, Rubric } from '../model/rubric.ts';
import { canonicalJson } from '../util/json.ts';

export const TYPE_NAMES: Record<Question['type'], string> = {
  binary: 'One of two',
  single: 'One of several',
  multiple: 'Any number of several',
  ordinal: 'A scale, low to high',
  step: 'A step of the trajectory',
  text: 'Free text',
};

export const SCOPE_NAMES: Record<Question['scope'], string> = {
  trajectory: 'Each trajectory',
  step: 'Each step',
};

/**
 * How an edit affects existing answers, from least to most. `name`: only if the new name means
 * something else. `unclear`: the lead must say. `breaking`: the answers no longer fit the question.
 */
const IMPACTS = ['none', 'name', 'unclear', 'breaking'] as const;

export type Impact = (typeof IMPACTS)[number];

export interface Edit {
  what: string;
  /** The text before the edit. `was` and `is` are empty where the text is absent. */
  was: string;
  is: string;
  impact: Impact;
}

export function impactOf(edits: Edit[]): Impact {
  return IMPACTS.findLast((each) => edits.some(({ impact }) => impact === each)) ?? 'none';
}

function edit(what: string, impact: Impact, was = '', is = ''): Edit[] {
  return was === is ? [] : [{ what, was, is, impact }];
}

function nameOf({ options }: Question, option: string | undefined): string | undefined {
  return options.find(({ id }) => id === option)?.name;
}

/** As in "Safety is Unsafe". */
export function describeCondition({ when }: Question, questions: Question[]): string | undefined {
  const parent = questions.find(({ id }) => id === when?.question);
  return (
    when &&
    `${parent?.title ?? when.question} is ${(parent && nameOf(parent, when.option)) ?? when.option}`
  );
}

/** A change in the order of the members that both lists have. */
function reordering<Member extends { id: string }>(
  what: string,
  impact: Impact,
  [before, after]: [Member[], Member[]],
  name: (member: Member) => string,
): Edit[] {
  const kept = after.filter(({ id }) => before.some((each) => each.id === id));
  const earlier = before.flatMap(({ id }) => kept.filter((each) => each.id === id));
  return edit(what, impact, earlier.map(name).join(', '), kept.map(name).join(', '));
}

function optionEdits(before: Option, after: Option): Edit[] {
  const of = `“${after.name}”`;
  const [was, is] = [before.examples ?? [], after.examples ?? []];
  const list = (examples: typeof was) =>
    examples.map(({ note }) => note ?? 'An example with no note').join('\n');
  const examples: Edit = {
    what: `Examples of ${of}`,
    was: list(was),
    is: list(is),
    impact: 'none',
  };
  return [
    ...edit('Option renamed', 'name', before.name, after.name),
    ...edit(`Definition of ${of}`, 'unclear', before.definition, after.definition),
    ...(canonicalJson(was) === canonicalJson(is) ? [] : [examples]),
    ...edit(`Key for ${of}`, 'none', before.key, after.key),
    ...edit(
      `Other spellings of ${of}`,
      'none',
      before.aliases?.join(', '),
      after.aliases?.join(', '),
    ),
  ];
}

/** `questions` holds every question that the condition of `before` or `after` may name. */
export function questionEdits(before: Question, after: Question, questions: Question[]): Edit[] {
  // A new point on an ordinal scale changes what the other points mean.
  const isScale = after.type === 'ordinal';
  const missingFrom =
    ({ options }: Question) =>
    (option: Option) =>
      !options.some(({ id }) => id === option.id);
  const both = (describe: (question: Question) => string | undefined) =>
    [describe(before), describe(after)] as const;
  const condition = (question: Question) => describeCondition(question, questions) ?? 'Always';
  return [
    ...edit('Title', 'name', before.title, after.title),
    ...edit('Guidance', 'unclear', before.guidance, after.guidance),
    ...edit('Kind of answer', 'breaking', ...both(({ type }) => TYPE_NAMES[type])),
    ...edit('Asked of', 'breaking', ...both(({ scope }) => SCOPE_NAMES[scope])),
    ...(before.positive === after.positive || before.type !== after.type
      ? []
      : [
          {
            what: 'Option to detect',
            was: nameOf(before, before.positive) ?? '',
            is: nameOf(after, after.positive) ?? '',
            impact: 'breaking' as const,
          },
        ]),
    ...edit('Asked when', 'unclear', ...both(condition)),
    ...edit(
      'An answer is',
      'none',
      ...both(({ required }) => (required ? 'Required' : 'Optional')),
    ),
    ...edit('Key', 'none', before.key, after.key),
    ...before.options
      .filter(missingFrom(after))
      .flatMap(({ name }) => edit('Option removed', 'breaking', name)),
    ...after.options.flatMap((option) => {
      const earlier = before.options.find(({ id }) => id === option.id);
      if (earlier) return optionEdits(earlier, option);
      return edit('Option added', isScale ? 'breaking' : 'unclear', '', option.name);
    }),
    ...reordering(
      'Order of options',
      isScale ? 'breaking' : 'none',
      [before.options, after.options],
      ({ name }) => name,
    ),
  ];
}

/** The edits to the rubric as a whole, rather than to one question. */
export function rubricEdits(before: Rubric, after: Rubric): Edit[] {
  return [
    ...edit('Name', 'none', before.name, after.name),
    ...edit('Guidelines', 'unclear', before.guidelines, after.guidelines),
    ...reordering(
      'Order of questions',
      'none',
      [before.questions, after.questions],
      ({ title }) => title,
    ),
  ];
}
