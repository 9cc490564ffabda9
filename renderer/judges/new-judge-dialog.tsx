import { useState } from 'react';
import { judgeNameSchema } from '../../core/judges/common.ts';
import type { JudgeDefinition } from '../../core/judges/definition.ts';
import { type LlmJudge, withModel } from '../../core/judges/llm/definition.ts';
import { TEMPLATES } from '../../core/judges/templates.ts';
import { useStudy } from '../app/store.ts';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { setJudgeDraft, useJudgeEditor } from './judges-store.ts';

interface NewJudgeDialogProps {
  taken: string[];
  /** The study's latest LLM judge, whose endpoint and model a new one starts with. */
  latest: LlmJudge | undefined;
  onClose: () => void;
}

function connected(definition: JudgeDefinition, latest: LlmJudge | undefined): JudgeDefinition {
  if (definition.kind !== 'llm' || !latest) return definition;
  return { ...withModel(definition, latest), endpoint: latest.endpoint };
}

export function NewJudgeDialog({ taken, latest, onClose }: NewJudgeDialogProps) {
  const { rubric } = useStudy();
  const [template, setTemplate] = useState(TEMPLATES[0]);
  const [typed, setTyped] = useState<string | null>(null);
  let suggested = template?.id ?? '';
  for (let n = 2; taken.includes(suggested); n++) suggested = `${template?.id}-${n}`;
  const name = judgeNameSchema.safeParse(typed ?? suggested).data;
  const isUsable = name !== undefined && !taken.includes(name);

  function create() {
    if (!template || !isUsable) return;
    setJudgeDraft(name, connected(template.make(rubric), latest));
    useJudgeEditor.setState({ judge: name, version: null, tab: 'write' });
    onClose();
  }

  return (
    <Dialog title="New judge" wide onClose={onClose} onSubmit={create}>
      <div className="judge-templates">
        <Choices
          legend="Start from"
          choices={TEMPLATES}
          chosen={template?.id}
          onChange={(id) => setTemplate(TEMPLATES.find((each) => each.id === id))}
        />
      </div>
      <label className="field">
        <span>Name</span>
        <input
          data-autofocus
          value={typed ?? suggested}
          onChange={({ target }) => setTyped(target.value)}
        />
        <small>
          {isUsable
            ? 'Reports and raters will know it by this.'
            : 'Give a name that no other judge has, without “@”.'}
        </small>
      </label>
      <footer>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" type="submit" disabled={!isUsable}>
          Create
        </Button>
      </footer>
    </Dialog>
  );
}
