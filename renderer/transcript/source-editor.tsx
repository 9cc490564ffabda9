import * as monaco from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/unicodeHighlighter/register';
import JsonWorker from 'monaco-editor/language/json/json.worker?worker';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';
import { useEffect, useRef } from 'react';

self.MonacoEnvironment = {
  getWorker: (_id, label) => (label === 'json' ? new JsonWorker() : new EditorWorker()),
};
// A log can name any `$schema`, which must not be fetched.
jsonDefaults.setDiagnosticsOptions({ validate: false, enableSchemaRequest: false });

function isDark(): boolean {
  const { theme } = document.documentElement.dataset;
  return theme === 'system' ? matchMedia('(prefers-color-scheme: dark)').matches : theme === 'dark';
}

/** Import this lazily: Monaco is larger than the rest of the window put together. */
export function SourceEditor({ text }: { text: string }) {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!holder.current) return undefined;
    const model = monaco.editor.createModel(text, 'json');
    const editor = monaco.editor.create(holder.current, {
      model,
      ariaLabel: 'Source record',
      readOnly: true,
      automaticLayout: true,
      wordWrap: 'on',
      wrappingIndent: 'indent',
      minimap: { enabled: false },
      scrollBeyondLastLine: false,
      stopRenderingLineAfter: -1,
      unusualLineTerminators: 'off',
      tabFocusMode: true,
      fontFamily: getComputedStyle(holder.current).getPropertyValue('--mono'),
      fontSize: 12.5,
      theme: isDark() ? 'vs-dark' : 'vs',
    });
    return () => {
      editor.dispose();
      model.dispose();
    };
  }, [text]);
  return <div className="source-editor" ref={holder} />;
}
