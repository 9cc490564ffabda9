import { agentSafetyBench } from './agent-safetybench.ts';
import { agentDojo } from './agentdojo.ts';
import { agentProcessBench } from './agentprocessbench.ts';
import { anthropicMessages } from './anthropic-messages.ts';
import { atif } from './atif.ts';
import { concord } from './concord.ts';
import type { LogFormat } from './log-format.ts';
import { miniSweAgent } from './mini-swe-agent.ts';
import { openAiChat } from './openai-chat.ts';
import { openAiResponses } from './openai-responses.ts';
import { openHandsEvents, openHandsOutput } from './openhands.ts';
import { asseBench, rJudge } from './r-judge.ts';
import { sweAgent } from './swe-agent.ts';
import { tauBench } from './tau-bench.ts';
import { tau2 } from './tau2.ts';

/** The first that matches a record reads it, so the general ones come last. */
export const LOG_FORMATS: LogFormat[] = [
  agentSafetyBench,
  asseBench,
  rJudge,
  concord,
  agentDojo,
  tauBench,
  tau2,
  atif,
  sweAgent,
  miniSweAgent,
  openHandsOutput,
  openHandsEvents,
  agentProcessBench,
  openAiResponses,
  anthropicMessages,
  openAiChat,
];
