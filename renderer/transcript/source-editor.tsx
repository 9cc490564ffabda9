import { useEffect, useRef } from 'react';
import { monaco } from '../ui/monaco.ts';

function isDark(): boolean {
  const { theme } = document.documentElement.dataset;
  return theme === 'system' ? matchMedia('(prefers-color-scheme: dark)').matches : theme === 'dark';
}

/** Import this lazily, for Monaco's size. */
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
