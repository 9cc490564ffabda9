import { useQueries } from '@tanstack/react-query';
import { useDeferredValue } from 'react';
import type { LibraryRow } from '../../core/contract/library.ts';
import { useStudy } from '../app/store.ts';
import { callOptions, useCall } from '../client.ts';
import { useLibrary } from './library-store.ts';

/** Small, since every row that is fetched counts as shown to the rater. */
const PAGE = 40;

/** The listing's size, and the rows at these indexes as their pages arrive. */
export function useRows(rater: string, indexes: number[]) {
  const { path } = useStudy();
  const filter = useDeferredValue(useLibrary((state) => state.filter));
  const items = useLibrary((state) => state.selection?.items);
  const reveal = useLibrary((state) => state.reveal);
  const listing = { study: path, rater, filter: { ...filter, items }, reveal };

  const size = useCall('library.list', { ...listing, limit: 0 }, { keepPrevious: true });
  const pages = [...new Set(indexes.map((index) => Math.floor(index / PAGE)))];
  const results = useQueries({
    queries: pages.map((page) =>
      callOptions('library.list', { ...listing, offset: page * PAGE, limit: PAGE }),
    ),
  });
  return {
    total: size.data?.total,
    error: size.error ?? results.find((result) => result.error)?.error,
    rowAt: (index: number): LibraryRow | undefined =>
      results[pages.indexOf(Math.floor(index / PAGE))]?.data?.rows[index % PAGE],
  };
}
