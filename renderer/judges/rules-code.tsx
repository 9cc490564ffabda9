import { z } from 'zod';
import { ruleSetSchema } from '../../core/rules/schema.ts';
import { jsonDefaults } from '../ui/monaco.ts';
import { CodeEditor } from './code-editor.tsx';

const FILE = 'rules.json';

jsonDefaults.setDiagnosticsOptions({
  ...jsonDefaults.diagnosticsOptions,
  validate: true,
  schemaRequest: 'ignore',
  schemas: [
    {
      uri: 'concord:rules',
      fileMatch: [FILE],
      schema: z.toJSONSchema(ruleSetSchema, { io: 'input', target: 'draft-7' }),
    },
  ],
});

/** Import this lazily, for Monaco's size. */
export function RulesCode(props: { text: string; onChange: (text: string) => void }) {
  return <CodeEditor label="Rules" language="json" file={FILE} {...props} />;
}
