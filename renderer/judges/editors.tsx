import type { ComponentType } from 'react';
import type { DefinitionOf, JudgeKind } from '../../core/judges/definition.ts';
import { HybridEditor } from './hybrid-editor.tsx';
import { LlmEditor } from './llm-editor.tsx';
import { RecalibratedEditor } from './recalibrated-editor.tsx';
import { RulesEditor } from './rules-editor.tsx';

interface EditorProps<Kind extends JudgeKind> {
  /** It may be invalid while it is being typed. */
  definition: DefinitionOf<Kind>;
  onChange: (definition: DefinitionOf<Kind>) => void;
}

/** How each kind of judge is named and edited. An editor fills a column and may stretch. */
export const EDITORS: {
  [Kind in JudgeKind]: { name: string; Editor: ComponentType<EditorProps<Kind>> };
} = {
  llm: { name: 'LLM', Editor: LlmEditor },
  rules: { name: 'Rules', Editor: RulesEditor },
  hybrid: { name: 'Hybrid', Editor: HybridEditor },
  recalibrated: { name: 'Recalibrated', Editor: RecalibratedEditor },
};

export function DefinitionEditor<Kind extends JudgeKind>({
  kind,
  ...props
}: EditorProps<Kind> & { kind: Kind }) {
  const Editor: ComponentType<EditorProps<Kind>> = EDITORS[kind].Editor;
  return <Editor {...props} />;
}
