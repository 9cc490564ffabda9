import type { ReactNode } from 'react';
import type { Tone } from './pill.tsx';

interface BannerProps {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}

export function Banner({ tone, action, children }: BannerProps) {
  return (
    <div className="banner" data-tone={tone} role={tone === 'danger' ? 'alert' : 'note'}>
      <span className="spacer">{children}</span>
      {action}
    </div>
  );
}
