import { SlidersHorizontal } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { type LlmJudge, withModel } from '../../core/judges/llm/definition.ts';
import { Button } from '../ui/button.tsx';
import { SelectField } from '../ui/fields.tsx';
import { LlmSettings } from './llm-settings.tsx';

const PromptEditor = lazy(async () => ({
  default: (await import('./prompt-editor.tsx')).PromptEditor,
}));

const PROTOCOLS = [
  ['openai', 'OpenAI'],
  ['anthropic', 'Anthropic'],
] as const;

const USUAL_ENDPOINTS = {
  'https://api.openai.com/v1': 'OpenAI',
  'https://api.anthropic.com': 'Anthropic',
  'https://generativelanguage.googleapis.com/v1beta/openai': 'Gemini',
  'https://RESOURCE.openai.azure.com/openai/v1': 'Azure',
  'https://openrouter.ai/api/v1': 'OpenRouter',
  'http://localhost:11434/v1': 'Ollama',
  'http://localhost:8000/v1': 'vLLM',
  'http://localhost:8080/v1': 'llama.cpp',
};

interface LlmEditorProps {
  definition: LlmJudge;
  onChange: (definition: LlmJudge) => void;
}

export function LlmEditor({ definition, onChange }: LlmEditorProps) {
  const [isSetting, setSetting] = useState(false);
  const edit = (changes: Partial<LlmJudge>) =>
    onChange({ ...withModel(definition, { ...definition, ...changes }), ...changes });
  const setEndpoint = (endpoint: string) => {
    const isAnthropic = endpoint.includes('//api.anthropic.com');
    const isKnown = isAnthropic || endpoint in USUAL_ENDPOINTS;
    edit({ endpoint, ...(isKnown && { protocol: isAnthropic ? 'anthropic' : 'openai' }) });
  };

  return (
    <>
      <div className="judge-connection">
        <label className="field">
          <span>Endpoint</span>
          <input
            list="usual-endpoints"
            placeholder="http://localhost:8000/v1"
            spellCheck={false}
            value={definition.endpoint}
            onChange={({ target }) => setEndpoint(target.value)}
          />
        </label>
        <label className="field">
          <span>Model</span>
          <input
            spellCheck={false}
            value={definition.model}
            onChange={({ target }) => edit({ model: target.value })}
          />
        </label>
        <SelectField
          name="Protocol"
          options={PROTOCOLS}
          value={definition.protocol}
          onChange={(protocol) => edit({ protocol })}
        />
        <Button onClick={() => setSetting(true)}>
          <SlidersHorizontal /> Settings
        </Button>
      </div>
      <datalist id="usual-endpoints">
        {Object.entries(USUAL_ENDPOINTS).map(([url, name]) => (
          <option key={url} value={url} label={name} />
        ))}
      </datalist>
      <p className="row">
        <strong className="spacer">Prompt</strong>
        <span className="muted">
          Type <code>{'{{'}</code> for the variables
        </span>
      </p>
      <Suspense fallback={<div className="code-editor" />}>
        <PromptEditor text={definition.prompt} onChange={(prompt) => edit({ prompt })} />
      </Suspense>
      {isSetting && (
        <LlmSettings definition={definition} onApply={onChange} onClose={() => setSetting(false)} />
      )}
    </>
  );
}
