const NUMBER = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const BOOLEANS = new Map([
  ['1', true],
  ['true', true],
  ['yes', true],
  ['0', false],
  ['false', false],
  ['no', false],
]);
/** How R, pandas, SQL and spreadsheets write an empty cell. */
const MISSING = new Set(['', 'na', 'n/a', '#n/a', '<na>', 'nan', 'null', '-']);

/** Takes a decimal point or a decimal comma. Ratings are never large enough to group digits. */
export function numberOf(text: string): number | undefined {
  return NUMBER.test(text) ? Number(text.replace(',', '.')) : undefined;
}

export function foldCase(text: string): string {
  return text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();
}

/** One form for the spellings of a label that differ only in case, spacing, zeros or a full stop. */
export function fold(text: string): string {
  const plain = foldCase(text);
  return String(numberOf(plain) ?? plain.replace(/(?<=\p{L})\.$/u, ''));
}

/** One form for `Task ID`, `task-id` and `task_id`. */
export function foldName(name: string): string {
  return foldCase(name).replace(/[ -]/g, '_');
}

export function booleanOf(text: string): boolean | undefined {
  return BOOLEANS.get(fold(text));
}

export function isMissing(text: string): boolean {
  return MISSING.has(fold(text));
}

export function isUnsure(text: string): boolean {
  return /^(?:unsure|cannot[ _-]tell)$/.test(fold(text));
}

/** The members of a `;`-joined cell. */
export function partsOf(text: string): string[] {
  return text
    .split(';')
    .map((part) => part.trim())
    .filter(Boolean);
}

/** A value for a message, cut short because a cell can hold a whole essay. */
export function quote(text: string): string {
  const plain = text.trim();
  return JSON.stringify(plain.length > 60 ? `${plain.slice(0, 60)}…` : plain);
}

export function listOf(names: string[]): string {
  const more = names.length > 12 ? ` and ${names.length - 12} more` : '';
  return names.slice(0, 12).map(quote).join(', ') + more;
}
