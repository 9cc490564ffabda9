interface NumberFieldProps {
  name: string;
  hint?: string;
  /** What an empty field means. Without it, a number is required. */
  blank?: string;
  min?: number;
  max?: number;
  fractional?: boolean;
  value: number | null;
  onChange: (value: number | null) => void;
}

/** The field keeps its own text, so that a half-typed number is not rewritten. */
export function NumberField({
  name,
  hint,
  blank,
  fractional,
  value,
  onChange,
  ...range
}: NumberFieldProps) {
  return (
    <label className="field">
      <span>{name}</span>
      <input
        type="number"
        step={fractional ? 'any' : 1}
        required={blank === undefined}
        placeholder={blank}
        defaultValue={value ?? ''}
        onChange={({ target }) => onChange(target.value === '' ? null : target.valueAsNumber)}
        {...range}
      />
      {hint && <small>{hint}</small>}
    </label>
  );
}

interface SelectFieldProps<Id extends string> {
  name: string;
  options: readonly (readonly [id: Id, name: string])[];
  value: Id;
  onChange: (value: Id) => void;
}

export function SelectField<Id extends string>({
  name,
  options,
  value,
  onChange,
}: SelectFieldProps<Id>) {
  return (
    <label className="field">
      <span>{name}</span>
      <select
        aria-label={name}
        value={value}
        onChange={({ target }) => onChange(options[target.selectedIndex]?.[0] ?? value)}
      >
        {options.map(([id, title]) => (
          <option key={id} value={id}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}
