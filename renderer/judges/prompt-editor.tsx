import { isVariable, VARIABLE_PATTERN, VARIABLES } from '../../core/judges/llm/prompt.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { monaco } from '../ui/monaco.ts';

const LANGUAGE = 'judge-prompt';

monaco.languages.register({ id: LANGUAGE });

monaco.languages.setMonarchTokensProvider(LANGUAGE, {
  tokenizer: {
    root: [
      [new RegExp(`\\{\\{\\s*(?:${Object.keys(VARIABLES).join('|')})\\s*\\}\\}`), 'variable'],
      [/\{\{[^{}]*\}\}/, 'invalid'],
    ],
  },
});

monaco.languages.registerCompletionItemProvider(LANGUAGE, {
  triggerCharacters: ['{'],
  provideCompletionItems(model, { lineNumber, column }) {
    const line = model.getLineContent(lineNumber);
    const begun = /\{\{\w*$/.exec(line.slice(0, column - 1))?.[0];
    if (begun === undefined) return { suggestions: [] };
    const rest = /^\w*\}\}/.exec(line.slice(column - 1))?.[0] ?? '';
    const range = new monaco.Range(
      lineNumber,
      column - begun.length,
      lineNumber,
      column + rest.length,
    );
    return {
      suggestions: Object.entries(VARIABLES).map(([name, { description }]) => ({
        label: { label: name, description },
        kind: monaco.languages.CompletionItemKind.Variable,
        documentation: description,
        filterText: `{{${name}`,
        insertText: `{{${name}}}`,
        range,
      })),
    };
  },
});

monaco.languages.registerHoverProvider(LANGUAGE, {
  provideHover(model, { lineNumber, column }) {
    const [, name = ''] =
      [...model.getLineContent(lineNumber).matchAll(VARIABLE_PATTERN)].find(
        (match) => match.index < column && column <= match.index + match[0].length,
      ) ?? [];
    if (!isVariable(name)) return null;
    return { contents: [{ value: VARIABLES[name].description.replaceAll('<', '\\<') }] };
  },
});

export function PromptEditor(props: { text: string; onChange: (text: string) => void }) {
  return <CodeEditor label="Prompt" language={LANGUAGE} {...props} />;
}
