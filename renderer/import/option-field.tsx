interface OptionFieldProps {
  name: string;
  hint: string;
  placeholder?: string;
  /** Undefined when the field is left blank. */
  onChange: (text: string | undefined) => void;
}

export function OptionField({ name, hint, placeholder, onChange }: OptionFieldProps) {
  return (
    <label className="field">
      <span>{name}</span>
      <input
        placeholder={placeholder}
        onChange={(event) => onChange(event.target.value.trim() || undefined)}
      />
      <small>{hint}</small>
    </label>
  );
}
