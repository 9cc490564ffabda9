import { useState } from 'react';
import { BUILT_IN_RUBRICS, type BuiltInRubricId } from '../../core/rubrics/built-in/index.ts';
import { enterStudy } from '../app/actions.ts';
import { attempt, showDialog } from '../app/store.ts';
import { call } from '../client.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { RubricChoices } from './rubric-choices.tsx';

export function NewStudyDialog() {
  const [name, setName] = useState('');
  const [rubric, setRubric] = useState<BuiltInRubricId>('agent-safetybench');
  async function create(): Promise<void> {
    showDialog(null);
    await enterStudy(await call('study.create', { name, rubric: BUILT_IN_RUBRICS[rubric] }));
  }
  return (
    <Dialog title="New study" onClose={() => showDialog(null)} onSubmit={() => attempt(create)}>
      <label className="field">
        <span>Study name</span>
        <input
          data-autofocus
          maxLength={120}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </label>
      <RubricChoices chosen={rubric} onChange={setRubric} />
      <footer>
        <Button look="primary" type="submit" disabled={name.trim() === ''}>
          Create
        </Button>
      </footer>
    </Dialog>
  );
}
