import { z } from 'zod';
import { rubricFileSchema } from '../../core/rubrics/file-schema.ts';
import { CodeEditor, type CodeEditorProps, tieSchema } from '../ui/code-editor.tsx';

const FILE = 'rubric.json';

tieSchema(FILE, {
  ...z.toJSONSchema(rubricFileSchema, { io: 'input', target: 'draft-7' }),
  allowComments: true,
  allowTrailingCommas: true,
});

/** Import this lazily, for Monaco's size. */
export function RubricCode(props: Pick<CodeEditorProps, 'text' | 'onChange' | 'goTo'>) {
  return <CodeEditor label="Rubric as JSON" language="json" file={FILE} {...props} />;
}
