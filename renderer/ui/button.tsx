import type { ComponentProps } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet';
  /** The key that does the same, shown on the button. */
  shortcut?: string;
}

export function Button({ look = 'plain', shortcut, children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${look}`} aria-keyshortcuts={shortcut} {...rest}>
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </button>
  );
}
