import { ArrowDown, ArrowUp, Trash2 } from 'lucide-react';
import { flushSync } from 'react-dom';
import { Button } from '../ui/button.tsx';

interface TextProps {
  name: string;
  /**
   * Hides the label from all but screen readers, where the placeholder or the layout says enough.
   */
  isBare?: boolean;
  isLong?: boolean;
  placeholder?: string;
  maxLength?: number;
  autoFocus?: boolean;
  value: string | undefined;
  onChange: (value: string) => void;
}

export function TextField({ name, isBare, isLong, value = '', onChange, ...rest }: TextProps) {
  const Control = isLong ? 'textarea' : 'input';
  const control = (
    <Control
      aria-label={name}
      dir="auto"
      value={value}
      onChange={({ target }) => onChange(target.value)}
      {...rest}
    />
  );
  if (isBare) return control;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is in a variable
    <label className="field">
      <span>{name}</span>
      {control}
    </label>
  );
}

interface ArrangeProps {
  name: string;
  index: number;
  count: number;
  canRemove: boolean;
  onMove: (by: 1 | -1) => void;
  onRemove: () => void;
}

export function Arrange({ name, index, count, canRemove, onMove, onRemove }: ArrangeProps) {
  // Rows are keyed by position, so the focus has to be moved along with the row.
  const move = (by: 1 | -1) => (button: HTMLElement) => {
    const row = button.closest('fieldset, section');
    const place = by === 1 ? row?.nextElementSibling : row?.previousElementSibling;
    flushSync(() => onMove(by));
    const arrows = [...(place?.querySelector('.arrange')?.querySelectorAll('button') ?? [])].slice(
      0,
      2,
    );
    (by === 1 ? arrows.reverse() : arrows).find(({ disabled }) => !disabled)?.focus();
  };
  const buttons = [
    { label: `Move ${name} up`, Icon: ArrowUp, enabled: index > 0, run: move(-1) },
    { label: `Move ${name} down`, Icon: ArrowDown, enabled: index < count - 1, run: move(1) },
    { label: `Remove ${name}`, Icon: Trash2, enabled: canRemove, run: onRemove },
  ];
  return (
    <span className="arrange">
      {buttons.map(({ label, Icon, enabled, run }) => (
        <Button
          key={Icon.displayName}
          look="quiet"
          aria-label={label}
          title={label}
          disabled={!enabled}
          onClick={({ currentTarget }) => run(currentTarget)}
        >
          <Icon />
        </Button>
      ))}
    </span>
  );
}
