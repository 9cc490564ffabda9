import type { ReactNode } from 'react';

export function StatusBar({ children, end }: { children?: ReactNode; end?: ReactNode }) {
  return (
    <footer className="status-bar">
      {children}
      <span className="spacer" />
      {end}
    </footer>
  );
}
