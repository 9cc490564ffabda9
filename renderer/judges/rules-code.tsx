import { ruleSetSchema } from '../../core/judges/rules/schema.ts';
import { CodeEditor, tieSchema } from '../ui/code-editor.tsx';

const FILE = 'rules.json';

tieSchema(FILE, ruleSetSchema);

/** Import this lazily, for Monaco's size. */
export function RulesCode(props: { text: string; onChange: (text: string) => void }) {
  return <CodeEditor label="Rules" language="json" file={FILE} {...props} />;
}
