import type { Query } from '@tanstack/react-query';
import { create } from 'zustand';
import { RATING_TOPICS, TOPICS, type Topic } from '../../core/changes/topics.ts';
import type { FeedEvent } from '../../core/contract/host.ts';
import { reloadStudy } from '../app/actions.ts';
import { attempt, notify, useApp } from '../app/store.ts';
import { queryClient } from '../client.ts';
import { saveFields } from '../drafts/draft-writer.ts';
import { host } from '../host/index.ts';
import { flushDrafts } from '../labels/sessions.ts';
import { coalesce } from './coalesce.ts';
import { DEPENDENCIES } from './dependencies.ts';
import { announce, onTopics } from './topic-events.ts';

const RECONNECTED = {
  desktop: 'Concord’s service stopped and has been restarted. Your labels and draft are kept.',
  browser: 'Connected to Concord again.',
};

/** While it is lost, what the window shows may be out of date. */
export const useConnection = create(() => ({ isLost: false }));

const refetchers = new WeakMap<Query, () => void>();

function refetch(query: Query): void {
  const refetcher =
    refetchers.get(query) ??
    coalesce(async () => {
      // A fetch that is under way may have read the study before the change.
      await query.promise?.catch(() => {});
      const filter = { predicate: (each: Query) => each === query, type: 'active' } as const;
      await queryClient.refetchQueries(filter, { cancelRefetch: false });
    });
  refetchers.set(query, refetcher);
  refetcher();
}

const reloadSummary = coalesce(reloadStudy);

function follow(changed: Topic[]): void {
  const dependencies: Record<string, readonly Topic[] | undefined> = DEPENDENCIES;
  const isOutdated = (topics: readonly Topic[] = []) => topics.some((t) => changed.includes(t));
  if (isOutdated([...RATING_TOPICS, 'packets'])) reloadSummary();
  for (const query of queryClient.getQueryCache().findAll({ type: 'active' })) {
    if (isOutdated(dependencies[String(query.queryKey[0])])) refetch(query);
  }
}

function receive(event: FeedEvent): void {
  if (event.kind === 'changed') {
    const open = useApp.getState().study?.path;
    announce(event.changes.filter(({ study }) => study === open).map(({ topic }) => topic));
    return;
  }
  const wasLost = useConnection.getState().isLost;
  useConnection.setState({ isLost: event.kind === 'lost' });
  if (event.kind === 'lost') return;
  // Anything may have changed unheard.
  announce(TOPICS);
  if (!wasLost) return;
  void queryClient.refetchQueries({ predicate: ({ state }) => state.status === 'error' });
  void attempt(async () => {
    await Promise.all([flushDrafts(), saveFields()]);
    notify(RECONNECTED[host.kind]);
  });
}

/** Keeps what is on screen up to date with the open study, for as long as the page lasts. */
export function followChanges(): void {
  onTopics(follow);
  host.onFeed(receive);
}
