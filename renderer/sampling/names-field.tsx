interface NamesFieldProps {
  name: string;
  hint: string;
  initial?: string[];
  autoFocus?: boolean;
  onChange: (names: string[]) => void;
}

export function NamesField({ name, hint, initial = [], autoFocus, onChange }: NamesFieldProps) {
  const namesIn = (text: string) => text.split(/[,，،]/).flatMap((each) => each.trim() || []);
  return (
    <label className="field">
      <span>{name}</span>
      <input
        // biome-ignore lint/a11y/noAutofocus: the button that opened the form has gone
        autoFocus={autoFocus}
        data-autofocus
        dir="auto"
        defaultValue={initial.join(', ')}
        onChange={({ target }) => onChange(namesIn(target.value))}
      />
      <small>{hint}</small>
    </label>
  );
}
