import { z } from 'zod';

const nameSchema = z.string().regex(/\S/, 'must not be empty');

export const optionSchema = z.object({
  /** Labels store this id. It never changes, so renaming an option keeps its labels. */
  id: z.string().min(1),
  name: nameSchema,
  definition: z.string().optional(),
  /** Other spellings that files use for this option. */
  aliases: z.array(z.string()).optional(),
  /**
   * The preferred keyboard key. It is granted unless an action or an earlier option has that key.
   */
  key: z.string().length(1).optional(),
  /** Trajectories, by id, that show raters what this option means. */
  examples: z.array(z.object({ item: z.string().min(1), note: z.string().optional() })).optional(),
});

export const questionSchema = z.object({
  id: z.string().min(1),
  title: nameSchema,
  guidance: z.string().optional(),
  /** `step` points at one step of the trajectory. Ordinal options run from low to high. */
  type: z.enum(['binary', 'single', 'multiple', 'ordinal', 'step', 'text']),
  scope: z.enum(['trajectory', 'step']).default('trajectory'),
  options: z.array(optionSchema).default([]),
  /** The option of a binary question that recall and probabilities refer to. */
  positive: z.string().optional(),
  /** Asked only while another question has this answer. */
  when: z.object({ question: z.string(), option: z.string() }).optional(),
  required: z.boolean().default(false),
  /** The key that moves to this question, on the same terms as an option's key. */
  key: z.string().length(1).optional(),
  /** Numbers the question's meanings from 1. The study sets it, and never pools two meanings. */
  meaning: z.int().min(1).optional(),
});

export const rubricSchema = z
  .object({
    name: nameSchema,
    /** What raters read before they begin. */
    guidelines: z.string().optional(),
    questions: z.array(questionSchema).min(1),
  })
  .superRefine(({ questions }, context) => {
    questions.forEach((question, index) => {
      for (const fault of faultsOf(question, questions.slice(0, index), questions)) {
        const message = `question "${question.id}" ${fault}`;
        context.addIssue({ code: 'custom', path: ['questions', index], message });
      }
    });
  });

export type Option = z.infer<typeof optionSchema>;
export type Question = z.infer<typeof questionSchema>;
export type Rubric = z.infer<typeof rubricSchema>;

/** A rubric as a study keeps it. The id is a hash of the content, so it is the same everywhere. */
export interface RubricVersion extends Rubric {
  id: string;
  version: number;
  /**
   * The id of the version before this one. Absent for a first version, and for an imported table's
   * rubric.
   */
  follows?: string;
}

/** The ids of the trajectories that the rubric gives as examples. */
export function exampleItems({ questions }: Rubric): string[] {
  const examples = questions.flatMap(({ options }) => options.flatMap((o) => o.examples ?? []));
  return [...new Set(examples.map(({ item }) => item))];
}

export function hasOptions(question: Question): boolean {
  return question.type !== 'step' && question.type !== 'text';
}

/** Finds an option by id, name or alias, ignoring case and surrounding space. */
export function findOption(question: Question, spelling: string): Option | undefined {
  const fold = (text: string) => text.trim().toLowerCase();
  const wanted = fold(spelling);
  return (
    question.options.find(({ id }) => fold(id) === wanted) ??
    question.options.find(({ name, aliases = [] }) =>
      [name, ...aliases].some((known) => fold(known) === wanted),
    )
  );
}

function* faultsOf(question: Question, earlier: Question[], all: Question[]): Generator<string> {
  const ids = question.options.map(({ id }) => id);
  if (earlier.some(({ id }) => id === question.id)) yield 'is defined twice';
  if (new Set(ids).size < ids.length) yield 'has two options with one id';
  if (hasOptions(question) && ids.length === 0) yield 'has no options';
  if (question.type === 'binary') {
    if (ids.length !== 2) yield 'is binary, so it needs exactly two options';
    if (!ids.includes(question.positive ?? '')) yield 'must name one of its options as "positive"';
  }
  const { when } = question;
  if (!when) return;
  const parent = all.find(({ id }) => id === when.question);
  if (parent && !earlier.includes(parent))
    yield `must come after “${parent.title}”, on which it depends`;
  else if (parent && !parent.options.some(({ id }) => id === when.option)) {
    yield `depends on "${when.option}", which is not an option of “${parent.title}”`;
  } else if (!parent) {
    yield `depends on "${when.question}" being "${when.option}", which no earlier question offers`;
  }
}
