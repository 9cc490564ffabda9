import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import {
  type ClipboardEvent,
  type ReactNode,
  type Ref,
  type RefObject,
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react';
import { selectedStretches } from './passage.tsx';
import { textIn } from './selection.ts';

/** Browsers cap an element's height, at 16 million pixels on a dense screen. */
const TALLEST = 8_000_000;
const PADDING = { top: 8, bottom: 48 };
/**
 * Measuring nearby rows moves a scroll target, so it is followed until it is still for this many
 * frames.
 */
const STILL_FRAMES = 3;
const MOST_FRAMES = 30;
const PAUSE_MS = 100;

/** Rows to bring into view. With `inner`, the element in them that this selector finds. */
export interface Target {
  first: number;
  last?: number;
  inner?: string;
  /** Scrolls the rows to the top, even if they are already in view. */
  atTop?: boolean;
}

export interface ListHandle {
  show(target: Target): void;
  scrollBy(pixels: number): void;
  /** The first and last rows that are in view, or about to be. */
  inView(): [first: number, last: number];
}

interface VirtualListProps<Row> {
  label: string;
  rows: Row[];
  /** `keyOf` and `guessHeight` must keep their identity between renders. */
  keyOf: (row: Row) => string | number;
  guessHeight: (row: Row) => number;
  /** Called only when scrolling pauses, so that nothing else is redrawn during a scroll. */
  onTopRow?: (row: Row) => void;
  ref?: Ref<ListHandle>;
  children: (row: Row) => ReactNode;
}

function distanceTo({ first, last = first, inner, atTop }: Target, scroller: HTMLElement): number {
  const rowAt = (index: number) => scroller.querySelector(`[data-index="${index}"]`);
  const element = inner ? rowAt(first)?.querySelector(inner) : null;
  const top = (element ?? rowAt(first))?.getBoundingClientRect().top;
  const bottom = (element ?? rowAt(last))?.getBoundingClientRect().bottom;
  if (top === undefined || bottom === undefined) return 0;
  const view = scroller.getBoundingClientRect();
  const above = top - view.top - PADDING.top;
  const below = bottom - view.bottom + PADDING.bottom;
  if (atTop) return above;
  if (above >= -1 && below <= 1) return 0;
  if (element) return above - view.height / 3;
  return above < 0 ? above : Math.min(above, below);
}

function onSelectionChange(listener: () => void): () => void {
  document.addEventListener('selectionchange', listener);
  return () => document.removeEventListener('selectionchange', listener);
}

/**
 * The rows that hold the ends of the selection, which must stay mounted or the selection is lost.
 * They are read at each render, because a key can scroll the list before the selection's event
 * arrives.
 */
function useSelectionEnds(scroller: RefObject<HTMLElement | null>): number[] {
  const rowOf = (node?: Node | null) => {
    const row = (node instanceof Element ? node : node?.parentElement)?.closest('[data-index]');
    return row && scroller.current?.contains(row) ? Number(row.getAttribute('data-index')) : -1;
  };
  const anchor = useSyncExternalStore(onSelectionChange, () => rowOf(getSelection()?.anchorNode));
  const focus = useSyncExternalStore(onSelectionChange, () => rowOf(getSelection()?.focusNode));
  return useMemo(() => [anchor, focus].filter((index) => index >= 0), [anchor, focus]);
}

/** Copies the whole selection. The browser would copy only the rows that are drawn. */
function copySelection(event: ClipboardEvent): void {
  const stretches = selectedStretches() ?? [];
  if (stretches.length < 2) return;
  event.clipboardData.setData('text/plain', textIn(stretches));
  event.preventDefault();
}

/** A scrolling list of rows of any height, of which only those near the view are drawn. */
export function VirtualList<Row>(props: VirtualListProps<Row>) {
  const { label, rows, keyOf, guessHeight, onTopRow, ref, children } = props;
  const scroller = useRef<HTMLElement>(null);
  const [target, setTarget] = useState<Target | null>(null);
  const selectionEnds = useSelectionEnds(scroller);

  // Above `TALLEST`, undrawn rows are given less room. Each row takes its true height once it is
  // drawn.
  const heights = useMemo(() => {
    const guesses = rows.map(guessHeight);
    const scale = TALLEST / guesses.reduce((sum, height) => sum + height, 0);
    return scale < 1 ? guesses.map((height) => height * scale) : guesses;
  }, [rows, guessHeight]);

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback(
      (index: number) => (rows[index] ? keyOf(rows[index]) : index),
      [rows, keyOf],
    ),
    estimateSize: (index) => heights[index] ?? 0,
    measureElement: (element) => element.getBoundingClientRect().height,
    rangeExtractor: useCallback<typeof defaultRangeExtractor>(
      (range) => {
        const kept = [
          ...selectionEnds,
          ...(target ? [target.first, target.last ?? target.first] : []),
        ];
        const drawn = new Set([...defaultRangeExtractor(range), ...kept]);
        return [...drawn].filter((index) => index < range.count).sort((a, b) => a - b);
      },
      [selectionEnds, target],
    ),
    overscan: 4,
    paddingStart: PADDING.top,
    paddingEnd: PADDING.bottom,
  });

  useImperativeHandle(ref, () => ({
    show: (wanted) => setTarget(wanted.first < 0 ? null : wanted),
    scrollBy(top) {
      setTarget(null);
      scroller.current?.scrollBy({ top });
    },
    inView: () =>
      target
        ? [target.first, target.last ?? target.first]
        : [virtualizer.range?.startIndex ?? 0, virtualizer.range?.endIndex ?? 0],
  }));

  useLayoutEffect(() => {
    let [request, frames, still] = [0, 0, 0];
    function follow(): void {
      const element = scroller.current;
      if (!target || !element) return;
      const before = element.scrollTop;
      element.scrollBy({ top: distanceTo(target, element) });
      still = Math.abs(element.scrollTop - before) < 1 ? still + 1 : 0;
      if (still < STILL_FRAMES && ++frames < MOST_FRAMES) request = requestAnimationFrame(follow);
      else setTarget((now) => (now === target ? null : now));
    }
    follow();
    return () => cancelAnimationFrame(request);
  }, [target]);

  const items = virtualizer.getVirtualItems();
  const topRow = rows[virtualizer.range?.startIndex ?? 0];
  useEffect(() => {
    const timer = setTimeout(() => topRow && onTopRow?.(topRow), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [topRow, onTopRow]);

  return (
    <section
      className="transcript"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing to focus
      tabIndex={0}
      ref={scroller}
      onCopy={copySelection}
      onWheel={() => setTarget(null)}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ key, index, start }, place) => (
          <div
            key={key}
            data-index={index}
            ref={virtualizer.measureElement}
            style={{ marginTop: start - (items[place - 1]?.end ?? 0) }}
          >
            {rows[index] && children(rows[index])}
          </div>
        ))}
      </div>
    </section>
  );
}
