import type { ReactNode } from 'react';

export type Tone = 'judge' | 'danger' | 'warning' | 'good';

export function Pill({
  tone,
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}) {
  return (
    <span className="pill" data-tone={tone} title={title}>
      {children}
    </span>
  );
}
