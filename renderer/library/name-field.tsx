import type { ReactNode } from 'react';

interface NameFieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** A hint. */
  children: ReactNode;
}

/** The first field of a dialog that names a tag, a queue or a view. */
export function NameField({ label, value, onChange, children }: NameFieldProps) {
  return (
    <label className="field">
      <span>{label}</span>
      <input
        data-autofocus
        maxLength={80}
        value={value}
        onChange={(e) => onChange(e.target.value)}
      />
      <small>{children}</small>
    </label>
  );
}
