import type { StudySummary } from '../../core/contract/study.ts';

/** "Ana" and "ana" would otherwise count as two raters who agree suspiciously well. */
export function raterNamed(typed: string, raters: StudySummary['raters']) {
  const known = raters.find(({ name }) => name.toLowerCase() === typed.trim().toLowerCase());
  return { name: known?.name ?? typed.trim(), known };
}
