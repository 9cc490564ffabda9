import { useEffect } from 'react';
import type { FormSession } from './form-session.ts';

export function useActiveTime({ clock }: FormSession): void {
  useEffect(() => {
    const listeners = new AbortController();
    const options = { signal: listeners.signal, passive: true };
    for (const sign of ['keydown', 'pointermove', 'wheel']) {
      window.addEventListener(sign, () => clock.touch(), options);
    }
    window.addEventListener('blur', () => clock.pause(), options);
    return () => {
      listeners.abort();
      clock.pause();
    };
  }, [clock]);
}
