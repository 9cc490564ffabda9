import type { Exposure } from '../model/label.ts';

/** Names a field, which is anything that trajectories can be shown, sorted or filtered by. */
export const fieldId = {
  /** For typing only: a plain id such as `task` could also be a judge's name or a key of the logs. */
  builtIn: (id: string) => `built-in:${id}`,
  metadata: (key: string) => `metadata:${key}`,
  revealing: (key: string) => `revealing:${key}`,
  answer: (
    by: 'own' | 'raters' | 'judges' | 'reference' | 'finding' | 'confidence',
    question: string,
  ) => `${by}:${question}`,
  judge: (part: 'judge' | 'outcome', judge: string, question: string) =>
    `${part}:${JSON.stringify([judge, question])}`,
};

export interface FieldInfo {
  id: string;
  name: string;
  group: string;
  /** What it gives away. Unless that is nothing, sorting, filtering or counting needs `reveal`. */
  reveals: Exposure[];
  look: 'text' | 'number' | 'pills';
  /** Whether its values recur enough to be worth counting. */
  isFacet: boolean;
}

/** The very name of a log's revealing field can be a hint, so it is withheld too. */
export function isRevealing(id: string): boolean {
  return id.startsWith(fieldId.revealing(''));
}

/** The key in the log's metadata that a field shows, if it shows one. */
export function metadataKeyOf(id: string): string | undefined {
  return /^metadata:(.*)$/s.exec(id)?.[1];
}

/** A judge is unsure when its probability is no further than this from a half. */
export const UNSURE_WITHIN = 0.25;
