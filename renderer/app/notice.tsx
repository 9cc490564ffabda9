import { X } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import { useApp } from './store.ts';

const NOTICE_MS = 4000;
/** Long enough to reach its button. */
const NOTICE_WITH_ACTION_MS = 12_000;

const dismiss = () => useApp.setState({ notice: null });

interface Slot {
  element: HTMLElement;
  isInDialog: boolean;
  /** The notice that was showing when it opened. */
  earlier: unknown;
}

const useSlots = create<{ slots: Slot[] }>(() => ({ slots: [] }));

/** Room for a notice in the page's own layout, so that it covers nothing. */
export function NoticeSlot({ isInDialog = false }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!ref.current) return undefined;
    const slot = { element: ref.current, isInDialog, earlier: useApp.getState().notice };
    useSlots.setState(({ slots }) => ({ slots: [...slots, slot] }));
    return () => useSlots.setState(({ slots }) => ({ slots: slots.filter((s) => s !== slot) }));
  }, [isInDialog]);
  return <div ref={ref} className="notice-slot" />;
}

/**
 * Shows in the dialog that raised it, else in the status bar, else below the page. News fades by
 * itself. An error stays until it is dismissed.
 */
export function Notice() {
  const notice = useApp((state) => state.notice);
  const slot = useSlots(
    ({ slots }) =>
      slots.findLast(({ isInDialog, earlier }) => isInDialog && earlier !== notice) ??
      slots.findLast(({ isInDialog }) => !isInDialog),
  );
  useEffect(() => {
    if (!notice || notice.isError) return undefined;
    const timer = setTimeout(dismiss, notice.action ? NOTICE_WITH_ACTION_MS : NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  if (!notice) return null;
  const { text, isError, action } = notice;
  const body = (
    <div
      key={text}
      className="notice"
      data-tone={isError ? 'danger' : undefined}
      role={isError ? 'alert' : 'status'}
    >
      <span>{text}</span>
      {action && (
        <button type="button" className="link" onClick={action.run}>
          {action.name}
        </button>
      )}
      <button type="button" aria-label="Dismiss" onClick={dismiss}>
        <X />
      </button>
    </div>
  );
  return slot ? createPortal(body, slot.element) : body;
}
