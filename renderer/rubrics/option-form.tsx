import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Option } from '../../core/model/rubric.ts';
import { Button } from '../ui/button.tsx';
import { ExamplePicker } from './example-picker.tsx';
import { TextField } from './form-fields.tsx';
import { type Example, ExampleList } from './option-examples.tsx';

interface OptionFormProps {
  option: Option;
  position: number;
  /** False if the option asks for a key that something else already has. */
  hasItsKey: boolean;
  autoFocus: boolean;
  onRename: (name: string) => void;
  onChange: (changes: Partial<Option>, isRemoval?: boolean) => void;
  /** The buttons that move and remove the option. */
  children: ReactNode;
}

export function OptionForm(props: OptionFormProps) {
  const { option, position, hasItsKey, autoFocus, onRename, onChange, children } = props;
  const { examples = [] } = option;
  const [isPicking, setPicking] = useState(false);
  const setExamples = (list: Example[]) =>
    onChange({ examples: list.length > 0 ? list : undefined }, list.length < examples.length);
  return (
    <fieldset className="option-form" aria-label={`Option ${position}`}>
      <div className="row">
        <TextField
          name="Name"
          isBare
          placeholder="Name"
          autoFocus={autoFocus}
          value={option.name}
          onChange={onRename}
        />
        <TextField
          name="Key"
          isBare
          placeholder="Key"
          maxLength={1}
          value={option.key}
          onChange={(key) => onChange({ key: key || undefined })}
        />
        {children}
      </div>
      {!hasItsKey && <KeyTaken />}
      <TextField
        name="Definition"
        isBare
        isLong
        placeholder="Definition: when should a rater choose this?"
        value={option.definition}
        onChange={(definition) => onChange({ definition: definition || undefined })}
      />
      {examples.length > 0 && (
        <ExampleList option={option}>
          {({ item, note }, index) => (
            <div className="row">
              <TextField
                name={`Note on example ${index + 1}`}
                isBare
                isLong
                placeholder="What should raters notice in it?"
                value={note}
                onChange={(text) =>
                  setExamples(examples.with(index, { item, note: text || undefined }))
                }
              />
              <Button
                look="quiet"
                aria-label={`Remove example ${index + 1}`}
                onClick={() => setExamples(examples.toSpliced(index, 1))}
              >
                <X />
              </Button>
            </div>
          )}
        </ExampleList>
      )}
      <button type="button" className="link" onClick={() => setPicking(true)}>
        Add an example…
      </button>
      {isPicking && (
        <ExamplePicker
          taken={examples.map(({ item }) => item)}
          onPick={(item) => setExamples([...examples, { item }])}
          onClose={() => setPicking(false)}
        />
      )}
    </fieldset>
  );
}

export function KeyTaken() {
  return <small className="key-taken">That key has another job, so it will not work here.</small>;
}
