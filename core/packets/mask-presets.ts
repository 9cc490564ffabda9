import { secretNamed } from './secret-names.ts';

export interface MaskPreset {
  name: string;
  description: string;
  /**
   * Every repeat is bounded or cannot fail, so no pattern backtracks far. If a pattern has a group,
   * only the group is masked.
   */
  patterns: RegExp[];
  /** The fields whose whole value is masked. */
  fields?: { test(name: string): boolean };
  /** Rejects a match that only looks right, such as a card number with a wrong check digit. */
  accepts?: (match: string) => boolean;
  /** Leaves escapes as they are. In a Windows path, `\n` is not a line break. */
  keepsEscapes?: boolean;
}

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, '')].reverse().map(Number);
  const doubled = digits.map((digit, place) => (place % 2 === 1 ? digit * 2 : digit));
  return doubled.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

export const MASK_PRESETS = {
  keys: {
    name: 'Keys and passwords',
    description: 'API keys, tokens, private keys, and values called password or secret',
    patterns: [
      /\b(?:[spr]k[-_](?=[\w-]{0,40}\d)|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AIza)[\w-]{16,}/dg,
      /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/dg,
      /(?<![\w-])eyJ[\w-]{8,4000}\.[\w-]{8,}(?:\.[\w-]+)?/dg,
      /PRIVATE KEY-----([\w\s+/=]{16,})/dg,
      /\bBearer ([\w.~+/=-]{12,})/dg,
      /:\/\/[^\s:/@]{0,64}:([^\s/"]{1,256})@/dg,
      /\bcurl [^\n]{0,300}?(?:-u|--user) ["']?[^\s:]{1,64}:([^\s"']{1,256})/dg,
      /\b(?:IDENTIFIED BY|(?:WITH|ENCRYPTED|LOGIN) PASSWORD) '([^'\n]{1,256})'/dgi,
      // Commands and files in which a secret is known by its position, with no name before it.
      /\b(?:mysql\w{0,8}|mariadb) [^\n|;&]{0,200}?(?<= )-p["']?([^\s"']{1,256})/dg,
      /\b(?:sshpass|(?:docker|podman|az) login)[^\n|;&]{0,200}? -p ?["']?([^\s"']{1,256})/dg,
      /\bredis-cli[^\n|;&]{0,200}? -a ["']?([^\s"']{1,256})/dg,
      /\becho ["']?[\w.-]{1,64}:([^\n"'|]{1,256}?)["']? ?\| ?(?:sudo )?chpasswd/dg,
      /\b(?:ENV|setx?|setenv) \w{0,60}(?:password|secret|token|(?:api|access|secret)_key) ["']?([^\s"'=]{6,256})(?=["']|$)/dgim,
      /\blogin \S{1,100}\s{1,20}password (?=\S{0,255}\d)([^\s"]{1,256})/dg,
      /\| ?(?:password|api key|token|secret) {0,40}\| {0,40}((?=[^\s|]{0,255}\d)[^\s|]{1,256}) {0,40}\|/dgi,
      /[?&](?:key|sig|signature|X-Amz-Signature)=([\w%+/=.-]{16,})/dgi,
      /["'](?:auth|pass)\\{0,15}["']: ?\\{0,15}["']((?=[^\s"']{0,255}[\d=])[^\s"'\\]{6,})/dg,
    ],
    fields: { test: (name: string) => secretNamed(name) !== undefined },
  },
  emails: {
    name: 'E-mail addresses',
    description: 'Such as ada@example.com',
    patterns: [/(?<![\p{L}\d._%+-])[\p{L}\d._%+-]{1,64}@(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}/dgu],
  },
  homes: {
    name: 'Home folders',
    description: 'The user’s name in a path such as /home/ada',
    patterns: [/(?:\/home\/|\/Users\/|\\Users\\{1,8})([\p{L}\d._-]{1,64})/dgu],
    keepsEscapes: true,
  },
  phones: {
    name: 'Phone numbers',
    description: 'With a country code, or grouped like (555) 010-0199',
    patterns: [
      /(?<![\w+/])\+\d(?:[ .()-]{0,2}\d){7,14}\b/dg,
      /(?<![\w.-])(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}\b/dg,
    ],
    fields: /(?:phone|mobile)[_-]?(?:number|no)?$/i,
  },
  cards: {
    name: 'Card numbers',
    description: 'Payment cards whose check digit is right',
    patterns: [/(?<![\w.-])[3-6]\d{3}(?:(?:[ -]?\d{4}){3}|[ -]?\d{6}[ -]?\d{5})\b/dg],
    accepts: passesLuhn,
  },
  accounts: {
    name: 'Bank and social security numbers',
    description: 'IBANs, and numbers like 078-05-1120',
    patterns: [/\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?\b/dg, /\b\d{3}-\d{2}-\d{4}\b/dg],
  },
  addresses: {
    name: 'IP addresses',
    description: 'Such as 192.0.2.1',
    patterns: [/(?<![\w.])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)\b/dg],
  },
} satisfies Record<string, MaskPreset>;
