import { type ReactNode, useState } from 'react';
import { attempt } from '../app/store.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';

interface AskDialogProps {
  title: string;
  label: string;
  verb: string;
  maxLength: number;
  onAnswer: (text: string) => Promise<void>;
  onClose: () => void;
  /** A hint, shown with the field. */
  children: ReactNode;
}

/** Asks for one line of text. It stays open, with the text, if saving fails. */
export function AskDialog(props: AskDialogProps) {
  const { title, label, verb, maxLength, onAnswer, onClose, children } = props;
  const [text, setText] = useState('');
  const isEmpty = text.trim() === '';
  const submit = () => isEmpty || attempt(() => onAnswer(text).then(onClose));
  return (
    <Dialog title={title} onClose={onClose} onSubmit={submit}>
      <label className="field">
        <span>{label}</span>
        <input
          data-autofocus
          dir="auto"
          maxLength={maxLength}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <small>{children}</small>
      </label>
      <footer>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" type="submit" disabled={isEmpty}>
          {verb}
        </Button>
      </footer>
    </Dialog>
  );
}
