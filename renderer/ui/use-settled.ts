import { useEffect, useState } from 'react';

export const TYPING_PAUSE_MS = 150;

/** The value once it has stopped changing, so that typing does not flood the service. */
export function useSettled<Value>(value: Value, pauseMs = TYPING_PAUSE_MS): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pauseMs);
    return () => clearTimeout(timer);
  }, [value, pauseMs]);
  return settled;
}
