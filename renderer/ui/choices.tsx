import { useId } from 'react';

interface ChoicesProps<Id extends string> {
  legend: string;
  choices: { id: Id; name: string; description: string }[];
  chosen: Id | undefined;
  onChange: (id: Id) => void;
}

/** Radio buttons, each with a sentence that explains it. */
export function Choices<Id extends string>({
  legend,
  choices,
  chosen,
  onChange,
}: ChoicesProps<Id>) {
  const group = useId();
  return (
    <fieldset className="field choices">
      <legend>{legend}</legend>
      {choices.map(({ id, name, description }) => (
        <label key={id}>
          <input type="radio" name={group} checked={id === chosen} onChange={() => onChange(id)} />
          <span>{name}</span>
          <small>{description}</small>
        </label>
      ))}
    </fieldset>
  );
}
