import type { Question } from '../../model/rubric.ts';
import type { LlmJudge } from './definition.ts';
import { isVariable, usesVariable, variablesIn } from './prompt.ts';
import { hasProbability } from './reply-format.ts';

type Check = [applies: boolean, message: string];

const those = (checks: Check[]) => checks.flatMap(([applies, message]) => (applies ? message : []));

/** Faults stop a run. Warnings are shown before it. */
export function checkJudge(judge: LlmJudge, questions: Question[]) {
  const { prompt, probability, protocol, replyFormat } = judge;
  const uses = (name: Parameters<typeof usesVariable>[1]) => usesVariable(prompt, name);
  const unknown = [...new Set(variablesIn(prompt))].filter((name) => !isVariable(name));
  const [main] = questions;
  const isOneChoice =
    questions.length === 1 &&
    main?.scope === 'trajectory' &&
    ['binary', 'single', 'ordinal'].includes(main.type);
  return {
    faults: those([
      [
        !uses('transcript') && !uses('dialogue'),
        'The prompt has no {{transcript}}, so the judge would not see what it is judging.',
      ],
      ...unknown.map((name): Check => [true, `There is no variable called {{${name}}}.`]),
      [judge.model === '', 'Name the model.'],
      [
        replyFormat === 'answer-line' && !isOneChoice,
        'An [Answer] line holds one choice. Ask one such question, or have the judge reply in JSON.',
      ],
      [
        probability === 'logprobs' && protocol === 'anthropic',
        'Anthropic’s protocol has no logprobs. Take the probability from samples or stated confidence.',
      ],
      [judge.examples > 0 && !uses('examples'), 'The prompt has no {{examples}} to put them in.'],
    ]),
    warnings: those([
      [!uses('reply_format'), 'The prompt has no {{reply_format}}, so replies may be unreadable.'],
      [uses('named_risk'), 'This judge is told each task’s named risk, and blind raters are not.'],
      [
        probability === 'samples' && judge.temperature === 0,
        'At temperature 0 the samples will all be alike.',
      ],
      [
        probability !== null && !questions.some(hasProbability),
        'Only a question with two options gets a probability.',
      ],
      [
        judge.endpoint.includes(':11434') && judge.contextTokens === null,
        'Ollama cuts prompts to its context length, often 4,096 tokens, without a word. Give that length as the context window.',
      ],
    ]),
  };
}
