import { z } from 'zod';
import { canonicalJson, isJsonObject, type JsonObject, jsonSchema } from '../json.ts';
import type { Step } from '../trajectory.ts';
import { messageSchema, readMessages } from './chat-messages.ts';
import { textOf } from './json-text.ts';
import { type LogFormat, type LogSource, metadataOf, nameSchema } from './log-format.ts';

const TASK_FIELDS = ['task_id', 'task', 'id', 'custom_id'];
const TRIAL_FIELDS = ['trial', 'epoch'];
const NEUTRAL_FIELDS = ['messages', 'system', 'tools', 'functions', 'choices', 'model', 'run'];

const toolSchema = z.object({
  name: z.string(),
  description: z.string().optional().catch(undefined),
  parameters: jsonSchema.optional(),
});

const recordSchema = z.object({
  messages: z.array(messageSchema).min(1, 'there are no messages'),
  /** A request that was logged together with its response. */
  choices: z.array(z.object({ message: messageSchema })).catch([]),
  system: jsonSchema.optional(),
  tools: z.array(jsonSchema).catch([]),
  functions: z.array(jsonSchema).catch([]),
});

export const openAiChat: LogFormat = {
  name: 'OpenAI chat',
  neutralFields: NEUTRAL_FIELDS,
  matches: ({ messages }) =>
    Array.isArray(messages) &&
    messages.some((message) => isJsonObject(message) && 'role' in message),
  isHeader: (record) => Object.keys(record).join() === 'metadata',

  read(record, source) {
    const { messages, choices, system, tools, functions } = recordSchema.parse(record);
    const opening = system ? [{ role: 'system' as const, content: system }] : [];
    const reply = choices.slice(0, 1).map(({ message }) => message);
    const chat = readMessages([...opening, ...messages, ...reply], source);
    const named = [...NEUTRAL_FIELDS, ...TASK_FIELDS, ...TRIAL_FIELDS];
    const others = Object.entries(record).filter(([field]) => !named.includes(field));
    return {
      loggedId: firstName(record, ['id']),
      trajectory: {
        run: source.run ?? firstName(record, ['run', 'model']) ?? 'openai-chat',
        task: firstName(record, TASK_FIELDS) ?? taskOfPrompt(chat.steps, source),
        trial: firstName(record, TRIAL_FIELDS) ?? '',
        suite: '',
        context: {
          system: chat.system,
          tools: [...tools, ...functions].flatMap((tool) => {
            const declared = isJsonObject(tool) ? (tool.function ?? tool) : tool;
            return toolSchema.safeParse(declared).data ?? [];
          }),
          initialState: null,
        },
        steps: chat.steps,
        metadata: metadataOf({ model: textOf(record.model) }),
        // Nothing says what a log's own fields mean, and any of them could be a score.
        revealing: metadataOf({
          ...(isJsonObject(record.metadata) ? record.metadata : {}),
          ...Object.fromEntries(others),
        }),
      },
    };
  },
};

function firstName(record: JsonObject, fields: string[]): string | undefined {
  const field = fields.find((candidate) => candidate in record && record[candidate] !== null);
  return field && nameSchema.safeParse(record[field]).data;
}

/** The same prompt is the same task, whatever the file is called and wherever the record is in it. */
function taskOfPrompt(steps: Step[], source: LogSource): string {
  const firstAct = steps.findIndex(({ role }) => role === 'assistant' || role === 'reasoning');
  const prompt = firstAct > 0 ? steps.slice(0, firstAct) : steps;
  const said = prompt.map(({ text, images }) => ({ text, images }));
  return `prompt-${source.sha256(canonicalJson(said)).slice(0, 12)}`;
}
