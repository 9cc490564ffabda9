import { Eye, EyeOff } from 'lucide-react';
import type { Visibility } from '../../core/contract/review.ts';
import { Button } from '../ui/button.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { useReview } from './review-store.ts';

const PARTS = {
  anonymous: { noun: 'names', key: 'n' },
  judges: { noun: 'verdicts', key: 'v' },
};

export function RevealSwitch({ part, onToggle }: { part: keyof Visibility; onToggle: () => void }) {
  const isShown = useReview(({ visibility }) =>
    part === 'judges' ? visibility.judges : !visibility.anonymous,
  );
  const { noun, key } = PARTS[part];
  const name = `${isShown ? 'Hide' : 'Show'} ${noun}`;
  useKeys({ [`Shift+${key}`]: { name, run: onToggle } });
  return (
    <Button look="quiet" title={`Shift ${key.toUpperCase()}`} onClick={onToggle}>
      {isShown ? <EyeOff /> : <Eye />} {name}
    </Button>
  );
}
