import { useEffect, useState } from 'react';

export const TYPING_PAUSE_MS = 150;

/** The value as it stood when it last stopped changing, so that typing does not flood the service. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
