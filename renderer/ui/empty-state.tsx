import type { ReactNode } from 'react';
import { Button } from './button.tsx';

interface EmptyStateProps {
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ title, actions, children }: EmptyStateProps) {
  return (
    <div className="empty-state">
      <h1>{title}</h1>
      <p className="muted">{children}</p>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function LoadFailure({ message, retry }: { message: string; retry: () => void }) {
  return (
    <EmptyState
      title="This could not be loaded"
      actions={<Button onClick={retry}>Try again</Button>}
    >
      <span role="alert">{message}</span>
    </EmptyState>
  );
}
