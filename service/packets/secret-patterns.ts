/** The formats of providers' keys and tokens, which secretlint's maintainers keep up to date. */
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { UnitRange } from '../../core/model/evidence.ts';
import type { Finder } from '../../core/packets/finders.ts';

/** These would hide a whole address, host and all, where Concord's own mask hides its password. */
const TOO_WIDE = /basicauth|database-connection-string/;
const SHORTEST = 20;
/** A text is searched in pieces, so that no pattern can take more than linear time over all of it. */
const PIECE = 48_000;
/** Longer than any secret that the patterns describe. */
const OVERLAP = 13_000;

/** The rules are run directly, since secretlint's own runner is asynchronous and made for files. */
export async function loadSecretPatterns(): Promise<Finder> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  let reported: { range: readonly [number, number]; quoted: unknown[] }[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId, data) => ({
      message: '',
      messageId: String(messageId),
      data,
    }),
    report: ({ range, message }) =>
      reported.push({ range, quoted: Object.values(message.data ?? {}) }),
    ignore: () => {},
  };
  // The one rule that is no scanner obeys "secretlint-disable", which a transcript could hold.
  const scanners = rules
    .filter(({ meta }) => meta.type === 'scanner' && !TOO_WIDE.test(meta.id))
    .map((rule) => rule.create(context, {}));

  function scan(content: string): UnitRange[] {
    reported = [];
    const source = { content, filePath: 'transcript.txt', ext: '.txt' } as SecretLintSourceCode;
    for (const scanner of scanners) void scanner.file?.(source);
    return reported.map(({ range: [from, to], quoted }) => {
      // The AWS rule gives the length of the secret, but the start of the name before it.
      const secret = quoted.find((each) => typeof each === 'string' && each.length === to - from);
      const start = Math.max(from, secret ? content.indexOf(String(secret), from) : from);
      return { start, end: start + to - from };
    });
  }

  return (text) => {
    const found: UnitRange[] = [];
    for (let at = 0; at + SHORTEST <= text.length; at += PIECE) {
      for (const { start, end } of scan(text.slice(at, at + PIECE + OVERLAP))) {
        if (start < PIECE) found.push({ start: at + start, end: at + end });
      }
    }
    return found;
  };
}
