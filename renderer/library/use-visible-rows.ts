import { useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useLibrary } from './library-store.ts';

/** The header's too. A million rows of this height are just within what Chromium can scroll. */
export const ROW_HEIGHT = 32;

/**
 * The indexes of the rows that are on screen, and no others. The scroll position lives in the
 * store, so that it changes in one step with the filter: a virtualizer that learns of it from a
 * scroll event would first fetch rows of the new listing that never show, and unblind the rater.
 */
export function useVisibleRows(total: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const row = useLibrary((state) => state.row);
  const scrollTop = useLibrary((state) => state.scrollTop);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setHeight((entry?.contentRect.height ?? 0) - ROW_HEIGHT),
    );
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const room = (scroller.current?.clientHeight ?? 0) - ROW_HEIGHT;
    const [lowest, highest] = [(row + 1) * ROW_HEIGHT - room, row * ROW_HEIGHT];
    useLibrary.setState((state) => ({
      scrollTop: Math.min(Math.max(state.scrollTop, lowest), highest),
    }));
  }, [row]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && Math.abs(element.scrollTop - scrollTop) >= 1) element.scrollTop = scrollTop;
  }, [scrollTop]);

  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT));
  const end = height > 0 ? Math.min(total, Math.ceil((scrollTop + height) / ROW_HEIGHT)) : 0;
  return {
    scroller,
    onScroll: () => {
      const now = scroller.current?.scrollTop ?? 0;
      flushSync(() => useLibrary.setState({ scrollTop: now }));
    },
    indexes: Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index),
    pageSize: Math.max(1, Math.floor(height / ROW_HEIGHT)),
  };
}
