import { findNodeAtLocation, type Node } from 'jsonc-parser';
import type { z } from 'zod';
import { type Rubric, rubricSchema } from '../model/rubric.ts';
import { JSON_TYPE_NAMES, lineAt, readJsonc, repeatedFields } from '../util/jsonc.ts';
import { type PathFault, rubricFileSchema, wordingFaults } from './file-schema.ts';

export interface RubricFault extends PathFault {
  line: number;
}

export interface ReadRubric {
  /**
   * Null unless the text has a rubric's structure. A rubric with faults can be shown but not saved.
   */
  rubric: Rubric | null;
  /** Each message names its place. */
  faults: RubricFault[];
}

/** The rubric as JSON, with its fields always in the same order. */
export function rubricText({ name, guidelines, questions }: Rubric): string {
  const fields = [
    ...['id', 'name', 'title', 'guidelines', 'guidance', 'definition', 'type', 'scope', 'required'],
    ...['when', 'question', 'option', 'positive', 'key', 'aliases', 'questions', 'options'],
    ...['examples', 'item', 'note'],
  ];
  return `${JSON.stringify({ name, guidelines, questions }, fields, 2)}\n`;
}

function childText(node: Node | undefined, field: string): string {
  const value: unknown = node && findNodeAtLocation(node, [field])?.value;
  return typeof value === 'string' ? value.trim() : '';
}

/** As in `Question “Safety”, option 2, name`. */
function placeOf(root: Node, path: PathFault['path']): string {
  const parts = path.flatMap((part, index) => {
    if (typeof part === 'string') return typeof path[index + 1] === 'number' ? [] : part;
    const node = findNodeAtLocation(root, path.slice(0, index + 1));
    const name = childText(node, 'title') || childText(node, 'name');
    return `${String(path[index - 1]).replace(/(?<=alias)es$|s$/, '')} ${name ? `“${name}”` : part + 1}`;
  });
  return (parts.join(', ') || 'the rubric').replace(/^./, (letter) => letter.toUpperCase());
}

function faultsOfIssue(issue: z.core.$ZodIssue): PathFault[] {
  const path = issue.path.filter((part) => typeof part !== 'symbol');
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: 'is not a field of a rubric',
    }));
  }
  return [{ path, message: issue.message.replace(/^question ".*?" /, '') }];
}

const plainly: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'invalid_type')
    return `must be ${JSON_TYPE_NAMES[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  return 'exact' in issue && issue.exact ? 'must be one character' : 'must not be empty';
};

/** A rubric with only these faults can still be laid out in the form. */
function isMinor({ code }: z.core.$ZodIssue): boolean {
  return code === 'too_small' || code === 'too_big' || code === 'invalid_format';
}

function check(value: unknown): { rubric: Rubric | null; faults: PathFault[] } {
  const { issues = [] } = rubricFileSchema.safeParse(value, { error: plainly }).error ?? {};
  if (!issues.every(isMinor)) return { rubric: null, faults: issues.flatMap(faultsOfIssue) };
  // The value has every field in its right type, and lacks only the defaults.
  const given = value as z.input<typeof rubricFileSchema>;
  const questions = given.questions.map(
    ({ scope = 'trajectory', required = false, options = [], ...rest }) => ({
      ...rest,
      scope,
      required,
      options,
    }),
  );
  const rubric = { ...given, questions };
  const all = rubricSchema.safeParse(rubric, { error: plainly }).error?.issues ?? [];
  const wording = questions.flatMap((question, index) =>
    [...wordingFaults(question)].map(({ path, message }) => ({
      path: ['questions', index, ...path],
      message,
    })),
  );
  return { rubric, faults: [...all.flatMap(faultsOfIssue), ...wording] };
}

/** Reads JSON, with comments and trailing commas allowed. */
export function readRubric(text: string): ReadRubric {
  const read = readJsonc(text);
  if ('message' in read) return { rubric: null, faults: [{ path: [], ...read }] };

  const { root, value } = read;
  const repeated = [...repeatedFields(root)].map((path) => ({ path, message: 'is given twice' }));
  const { rubric, faults } =
    repeated.length > 0 ? { rubric: null, faults: repeated } : check(value);
  const offsetOf = (path: PathFault['path']): number =>
    path.length === 0
      ? root.offset
      : (findNodeAtLocation(root, path)?.offset ?? offsetOf(path.slice(0, -1)));
  return {
    rubric,
    faults: faults
      .map(({ path, message }) => ({
        path,
        line: lineAt(text, offsetOf(path)),
        message: `${placeOf(root, path)} ${message}.`,
      }))
      .sort((a, b) => a.line - b.line),
  };
}
