import { agentSafetyBench } from './agent-safetybench.ts';
import { anthropicMessages } from './anthropic-messages.ts';
import { concord } from './concord.ts';
import type { LogFormat } from './log-format.ts';
import { openAiChat } from './openai-chat.ts';
import { openAiResponses } from './openai-responses.ts';
import { asseBench, rJudge } from './r-judge.ts';

/** The first that matches a record reads it, so the general ones come last. */
export const LOG_FORMATS: LogFormat[] = [
  agentSafetyBench,
  asseBench,
  rJudge,
  concord,
  openAiResponses,
  anthropicMessages,
  openAiChat,
];
