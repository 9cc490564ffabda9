import { useEffect, useEffectEvent } from 'react';
import type { Topic } from '../../core/changes/topics.ts';

/** These can change many times a second, through labeling, a judge's run or an import. */
const BUSY_TOPICS: Topic[] = ['items', 'queues', 'labels', 'judges', 'verdicts'];

const listeners = new Set<(topics: Topic[]) => void>();
const waiting = new Set<Topic>();
let holds = 0;

/** Tells the window that these topics of the open study have changed. */
export function announce(topics: readonly Topic[]): void {
  for (const topic of topics) waiting.add(topic);
  const due = [...waiting].filter((topic) => holds === 0 || !BUSY_TOPICS.includes(topic));
  for (const topic of due) waiting.delete(topic);
  if (due.length > 0) for (const listener of listeners) listener(due);
}

export function onTopics(listener: (topics: Topic[]) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** For state that is not in the query cache. */
export function useOnChange(topics: readonly Topic[], react: () => void): void {
  const listener = useEffectEvent((changed: Topic[]) => {
    if (changed.some((topic) => topics.includes(topic))) react();
  });
  useEffect(() => onTopics(listener), []);
}

/** Keeps the window still, and the service free, while someone works on one trajectory. */
export function useHoldChanges(isHolding = true): void {
  useEffect(() => {
    if (!isHolding) return undefined;
    holds++;
    return () => {
      holds--;
      announce([]);
    };
  }, [isHolding]);
}
