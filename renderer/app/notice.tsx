import { X } from 'lucide-react';
import { useEffect } from 'react';
import { useApp } from './store.ts';

const NOTICE_MS = 4000;

const dismiss = () => useApp.setState({ notice: null });

/** News fades by itself. An error stays until it is dismissed. */
export function Notice() {
  const notice = useApp((state) => state.notice);
  useEffect(() => {
    if (!notice || notice.isError) return undefined;
    const timer = setTimeout(dismiss, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  if (!notice) return null;
  return (
    <div
      key={notice.text}
      // As a popover it shows above an open dialog.
      popover="manual"
      ref={(element) => element?.showPopover()}
      className="notice banner"
      data-tone={notice.isError ? 'danger' : undefined}
      role={notice.isError ? 'alert' : 'status'}
    >
      {notice.text}
      <button type="button" aria-label="Dismiss" onClick={dismiss}>
        <X />
      </button>
    </div>
  );
}
