import { byVersion, type JudgeRef, versionedName } from '../../judges/common.ts';
import { ConcordError } from '../../util/errors.ts';
import type { Agreement } from '../agreement/types.ts';
import { member } from '../estimates/estimate-tree.ts';
import type { JudgeReport } from '../judges/types.ts';
import type { QuestionReport } from '../types.ts';

const COMPARISONS = {
  '>=': (value: number, limit: number) => value >= limit,
  '<=': (value: number, limit: number) => value <= limit,
  '>': (value: number, limit: number) => value > limit,
  '<': (value: number, limit: number) => value < limit,
  '==': (value: number, limit: number) => value === limit,
};

type Comparison = keyof typeof COMPARISONS;

export interface Requirement {
  text: string;
  /** A judge's name or `agreement`, then keys of the JSON report, joined by dots. */
  figure: string;
  comparison: Comparison;
  limit: number;
}

export type RequirementResult =
  /**
   * `bound` is the value with the missing answers going against the requirement, if that differs.
   * `judge` is the report's name for the judge, if the requirement spelt it otherwise.
   */
  | { state: 'met' | 'failed'; value: number; provisional: boolean; bound?: number; judge?: string }
  | { state: 'undefined'; reason: string };

const isComparison = (text: string): text is Comparison => Object.hasOwn(COMPARISONS, text);

export function parseRequirement(text: string): Requirement {
  const pattern = /^\s*(.+\.[\w]+)\s*(>=|<=|==|>|<)\s*(-?(?:\d+\.?\d*|\.\d+))(%?)\s*$/s;
  const [, figure, comparison = '', digits, percent] = pattern.exec(text) ?? [];
  if (figure === undefined || !isComparison(comparison)) {
    const example = 'JUDGE.recall.low>=0.8 or agreement.alpha>=0.67, in quotes';
    throw new ConcordError('invalid-request', `Cannot read "${text}". Write it like ${example}.`);
  }
  // Shifting the exponent keeps 57% exactly equal to 0.57, which dividing need not.
  return { text, figure, comparison, limit: Number(percent ? `${digits}e-2` : digits) };
}

/** Paths of plain counts and of bounds, which are compared without allowing for missing answers. */
const EXACT =
  /^(items|failed|undecided|passedOver|overall|tasks|labels|raters|unanswered)\b|\.(bounds\.\w+|count|total)$/;
const UNBOUNDED =
  'Some answers are missing, and this figure has no bounds for them. Settle the ties and retry the failures, or require another figure.';

/** The number at `keys`, or the reason why there is none. Undefined if the keys name nothing. */
function follow(container: unknown, [key, ...rest]: string[]): number | string | undefined {
  if (typeof container === 'number') return key === undefined ? container : undefined;
  if (container === null) return 'It does not apply to this question or sample.';
  const next = member(container, key ?? 'value');
  const reason = member(container, 'reason') ?? member(member(container, 'noInterval'), 'reason');
  const isAbsent = next === null || (next === undefined && member(container, 'value') === null);
  if (isAbsent && typeof reason === 'string') return reason;
  return next === undefined ? undefined : follow(next, rest);
}

/**
 * The values that the number could take, depending on the missing answers. Null if that is not
 * known.
 */
function extremesOf(
  subject: JudgeReport | Agreement,
  path: string,
  value: number,
): number[] | null {
  if (EXACT.test(path)) return [value];
  const failed =
    path.startsWith('failureBounds.') || !('failed' in subject)
      ? 0
      : subject.failed + subject.passedOver;
  const missing = failed + ('unanswered' in subject ? subject.unanswered : subject.undecided);
  if (path.startsWith('confusion.')) return [value, value + missing];
  const [, figure = path, end = 'value'] = /^(.*)\.(value|low|high)$/.exec(path) ?? [];
  const ends = { low: ['low', 'most'], high: ['least', 'high'] }[end] ?? ['least', 'most'];
  const found = ends.map((key) => follow(subject, [...figure.split('.'), 'bounds', key]));
  if (found.every((each) => typeof each === 'number')) return [value, ...found];
  return missing === 0 ? [value] : null;
}

/**
 * A report calls a judge `NAME` while one version has verdicts, and `NAME@VERSION` after that. A
 * script must keep working across that change, so this maps the other spelling to the report's.
 */
export function judgeAliases(withVerdicts: JudgeRef[]): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const [judge, versions] of Map.groupBy(withVerdicts, (each) => each.judge)) {
    const latest = versions.reduce((a, b) => (byVersion(a, b) < 0 ? b : a));
    if (versions.length === 1) aliases.set(versionedName(latest), judge);
    else if (versions.every(({ version }) => version !== ''))
      aliases.set(judge, versionedName(latest));
  }
  return aliases;
}

/**
 * A requirement is met only if it holds however the missing answers would have gone. A mistyped
 * figure throws. A judge with no verdicts does not meet any requirement.
 */
export function checkRequirement(
  question: QuestionReport,
  requirement: Requirement,
  { includeNotBlind = false, aliases = new Map<string, string>() } = {},
): RequirementResult {
  const { figure, comparison, limit } = requirement;
  const judges = new Map(Object.entries(question.judges));
  const aliased = [...aliases].flatMap(([alias, name]) => {
    const judge = judges.get(name);
    return judge ? [[alias, judge] as const] : [];
  });
  // A name may hold dots, so the longest that fits is tried first.
  const subjects = [...judges, ...aliased, ['agreement', question.agreement] as const]
    .filter(([name]) => figure.startsWith(`${name}.`))
    .sort(([a], [b]) => b.length - a.length);
  if (subjects.length === 0) {
    const known = [...judges.keys()].join(', ') || 'none';
    const reason = `No judge of that name answered ${question.title}. Its judges: ${known}.`;
    return { state: 'undefined', reason };
  }
  for (const [name, subject] of subjects) {
    const path = figure.slice(name.length + 1);
    const value = follow(subject, path.split('.'));
    if (typeof value === 'string') return { state: 'undefined', reason: value };
    if (value === undefined) continue;
    if (question.basis.notBlind && !includeNotBlind && !EXACT.test(path)) {
      return {
        state: 'undefined',
        reason: 'No label was made blind. Add --include-not-blind to count the others.',
      };
    }
    const extremes = extremesOf(subject, path, value);
    if (!extremes) return { state: 'undefined', reason: UNBOUNDED };
    const bound = comparison.startsWith('>') ? Math.min(...extremes) : Math.max(...extremes);
    const state = extremes.every((each) => COMPARISONS[comparison](each, limit)) ? 'met' : 'failed';
    const judge = aliases.get(name);
    const { provisional } = subject;
    return {
      state,
      value,
      provisional,
      ...(bound !== value && { bound }),
      ...(judge && judge !== name && { judge }),
    };
  }
  const advice = 'Use the keys of "report --json", such as recall, recall.low or failed.';
  throw new ConcordError('invalid-request', `"${figure}" names no number. ${advice}`);
}
