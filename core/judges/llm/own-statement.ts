import type { Question } from '../../model/rubric.ts';
import { canonicalJson } from '../../util/json.ts';
import { type Statement, statementsIn, withoutThinking } from './statements.ts';

/** Quoting loses case, spacing, escapes and emphasis, so comparing ignores them. */
function skeleton(text: string): string {
  return text.toLowerCase().replace(/\\+[nrt]|[^\p{L}\p{N}<>]/gu, '');
}

export interface LocatedStatement {
  /** The reply with its thinking blanked. */
  text: string;
  statement: Statement;
  /** Nothing but markup comes before it. */
  opensReply: boolean;
}

/**
 * Finds the judge's own answer among any that it quotes from `transcript`. An answer that the
 * transcript also holds counts only where a reply puts its own: first, or alone at the end. Where
 * two that differ remain, there is no answer, since a guess would be a believable wrong number.
 */
export function ownStatement(
  reply: string,
  main: Question,
  transcript: string,
): LocatedStatement | null {
  let bones: string | undefined;
  const isEcho = (passage: string) => {
    bones ??= skeleton(transcript);
    return bones.includes(skeleton(passage));
  };
  const text = withoutThinking(reply, isEcho);
  const opens = ({ start }: Statement) => /^[\s*_#`-]*(json\s*)?$/i.test(text.slice(0, start));
  const closes = ({ start, end, leadsLine }: Statement) =>
    leadsLine && /^[\s*_.]*$/.test(text.slice(end)) && !/:[\s*_]*$/.test(text.slice(0, start));
  const isQuoted = ({ start }: Statement) =>
    /["'“‘`>] ?\**$/.test(text.slice(Math.max(0, start - 4), start)) && text[start] !== '{';

  const all = statementsIn(text, main).filter((each) => opens(each) || !isQuoted(each));
  // What stands alone in the asked place needs no look at the transcript.
  const isPlain = all.length === 1 && all.every(opens);
  const fresh = isPlain ? all : all.filter(({ start, end }) => !isEcho(text.slice(start, end)));
  const tiers = [
    fresh.filter(({ leadsLine }) => leadsLine),
    all.filter(opens),
    all.filter(closes),
    fresh,
  ];
  const candidates = tiers.find((tier) => tier.length > 0) ?? [];
  const said = candidates.map(({ answers }) => canonicalJson(answers[main.id]).toLowerCase());
  const [statement] = candidates;
  if (!statement || new Set(said).size > 1) return null;
  return { text, statement, opensReply: opens(statement) };
}
