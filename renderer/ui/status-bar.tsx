import type { ReactNode } from 'react';
import { NoticeSlot } from '../app/notice.tsx';

export function StatusBar({ children, end }: { children?: ReactNode; end?: ReactNode }) {
  return (
    <footer className="status-bar">
      {children}
      <NoticeSlot />
      {end}
    </footer>
  );
}
