import { useEffect, useEffectEvent, useRef } from 'react';
import { z } from 'zod';
import { useApp } from '../app/store.ts';
import { jsonDefaults, monaco } from './monaco.ts';

for (const [base, ink, background] of [
  ['vs', '5b44b5', '#ffffff'],
  ['vs-dark', 'c0b0ff', '#1a1b1f'],
] as const) {
  monaco.editor.defineTheme(`concord-${base}`, {
    base,
    inherit: true,
    rules: [{ token: 'variable', foreground: ink, fontStyle: 'bold' }],
    colors: { 'editor.background': background },
  });
}

/** Has Monaco check and complete the named file against a schema, with comments allowed. */
export function tieSchema(file: string, zodSchema: z.ZodType): void {
  const schema = {
    ...z.toJSONSchema(zodSchema, { io: 'input', target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
  // Monaco keeps one list of schemas for all files.
  const { schemas = [], ...options } = jsonDefaults.diagnosticsOptions;
  jsonDefaults.setDiagnosticsOptions({
    ...options,
    validate: true,
    schemaRequest: 'ignore',
    schemas: [...schemas, { uri: `concord:${file}`, fileMatch: [file], schema }],
  });
}

export interface CodeEditorProps {
  label: string;
  language: string;
  /** The name of Monaco's model, by which `tieSchema` attaches a JSON schema. */
  file?: string;
  text: string;
  /** If absent, the editor is read-only. */
  onChange?: (text: string) => void;
  /** Each new object moves the cursor to that line. */
  goTo?: { line: number };
}

/** Import this lazily, because Monaco is large. */
export function CodeEditor({ label, language, file, text, onChange, goTo }: CodeEditorProps) {
  const holder = useRef<HTMLDivElement>(null);
  const model = useRef<monaco.editor.ITextModel>(null);
  const view = useRef<monaco.editor.ICodeEditor>(null);
  /**
   * Texts that were reported and have not yet come back as `text`. A late one must not undo newer
   * typing.
   */
  const typed = useRef(new Set<string>());
  const readOnly = onChange === undefined;
  const theme = useApp((state) => state.theme);
  const currentText = useEffectEvent(() => text);
  const report = useEffectEvent((value: string) => {
    if (value === text && typed.current.size === 0) return;
    typed.current.add(value);
    onChange?.(value);
  });

  useEffect(() => {
    const system = matchMedia('(prefers-color-scheme: dark)');
    const apply = () => {
      const isDark = theme === 'system' ? system.matches : theme === 'dark';
      monaco.editor.setTheme(isDark ? 'concord-vs-dark' : 'concord-vs');
    };
    apply();
    system.addEventListener('change', apply);
    return () => system.removeEventListener('change', apply);
  }, [theme]);

  useEffect(() => {
    if (!holder.current) return undefined;
    const uri = file === undefined ? undefined : monaco.Uri.file(file);
    const own = monaco.editor.createModel(currentText(), language, uri);
    own.setEOL(monaco.editor.EndOfLineSequence.LF);
    own.onDidChangeContent(() => report(own.getValue()));
    model.current = own;
    const editor = monaco.editor.create(holder.current, {
      model: own,
      ariaLabel: label,
      readOnly,
      automaticLayout: true,
      fixedOverflowWidgets: true,
      wordWrap: 'on',
      stopRenderingLineAfter: -1,
      wordBasedSuggestions: 'off',
      minimap: { enabled: false },
      overviewRulerLanes: 0,
      lineNumbersMinChars: 3,
      renderLineHighlight: 'none',
      scrollBeyondLastLine: false,
      padding: { top: 10, bottom: 10 },
      unusualLineTerminators: 'off',
      unicodeHighlight: { ambiguousCharacters: false },
      bracketPairColorization: { enabled: false },
      tabFocusMode: true,
      fontFamily: getComputedStyle(holder.current).getPropertyValue('--mono'),
      fontSize: 12.5,
    });
    view.current = editor;
    return () => {
      editor.dispose();
      own.dispose();
    };
  }, [label, language, file, readOnly]);

  useEffect(() => {
    if (model.current?.getValue() === text) typed.current.clear();
    else if (!typed.current.has(text)) {
      typed.current.clear();
      model.current?.setValue(text);
    }
  }, [text]);

  useEffect(() => {
    if (!goTo) return;
    view.current?.setPosition({ lineNumber: goTo.line, column: 1 });
    view.current?.revealLineInCenter(goTo.line);
    view.current?.focus();
  }, [goTo]);

  return <div className="code-editor" ref={holder} />;
}
