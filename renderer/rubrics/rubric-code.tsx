import { rubricFileSchema } from '../../core/rubrics/file-schema.ts';
import { CodeEditor, type CodeEditorProps, tieSchema } from '../ui/code-editor.tsx';

const FILE = 'rubric.json';

tieSchema(FILE, rubricFileSchema);

/** Import this lazily, because Monaco is large. */
export function RubricCode(props: Pick<CodeEditorProps, 'text' | 'onChange' | 'goTo'>) {
  return <CodeEditor label="Rubric as JSON" language="json" file={FILE} {...props} />;
}
