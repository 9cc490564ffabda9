import { readFileSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import type { Client } from '../core/contract/index.ts';
import { parseJson } from '../core/import/logs/json-text.ts';
import type { JudgeRef } from '../core/judges/common.ts';
import { type LlmJudge, withModel } from '../core/judges/llm/definition.ts';
import { TEMPLATES } from '../core/judges/templates.ts';
import { probabilitySourceSchema } from '../core/model/verdict.ts';
import { protocolSchema } from '../core/models/endpoint.ts';
import { ConcordError } from '../core/util/errors.ts';
import { isJsonObject, type JsonObject } from '../core/util/json.ts';
import { oneOf, parseDecimal } from './flag-values.ts';

type Settings = Pick<
  LlmJudge,
  | 'endpoint'
  | 'model'
  | 'protocol'
  | 'samples'
  | 'screenshots'
  | 'maxTokens'
  | 'temperature'
  | 'contextTokens'
  | 'extraFields'
>;

export interface LlmFlags extends Partial<Settings> {
  name?: string;
  template?: string;
  prompt?: string;
  probability?: NonNullable<LlmJudge['probability']> | 'none';
  writeBatch?: string;
  readBatch?: string;
}

function jsonObject(text: string): JsonObject {
  const value = parseJson(text);
  if (isJsonObject(value)) return value;
  throw new InvalidArgumentError('It must be a JSON object.');
}

export function addLlmFlags(command: Command): void {
  const sources = [...probabilitySourceSchema.options, 'none'];
  command
    .option('--endpoint <url>', 'where the transcripts are sent')
    .option('--model <name>')
    .addOption(oneOf('--protocol <protocol>', 'default: openai', protocolSchema.options))
    .addOption(
      oneOf(
        '--template <id>',
        'default: rubric',
        TEMPLATES.map(({ id }) => id),
      ),
    )
    .option('--prompt <file>', 'a prompt to use in place of the template’s')
    .addOption(oneOf('--probability <source>', 'default: logprobs where there are any', sources))
    .option('--samples <n>', 'how many replies vote, with --probability samples', parseDecimal)
    .option('--screenshots <n>', 'send a trajectory’s last n screenshots', parseDecimal)
    .option('--max-tokens <n>', 'the longest reply, reasoning included', parseDecimal)
    .option('--temperature <t>', 'default: the server’s', parseDecimal)
    .option('--context-tokens <n>', 'the model’s context window', parseDecimal)
    .option('--extra-fields <json>', 'more fields for each request', jsonObject);
}

/** The flags are edits to the last version of the judge that `--name` names, or to a template. */
export async function saveFromLlmFlags(
  call: Client,
  study: string,
  flags: LlmFlags,
): Promise<JudgeRef> {
  const { endpoint, model, protocol, samples, screenshots, maxTokens, temperature, contextTokens } =
    flags;
  const prompt = flags.prompt && readFileSync(flags.prompt, 'utf8');
  const probability = flags.probability === 'none' ? null : flags.probability;
  const edits = Object.entries({
    ...{ endpoint, model, protocol, samples, screenshots, maxTokens, temperature, contextTokens },
    ...{ prompt, probability, extraFields: flags.extraFields },
  }).filter(([, value]) => value !== undefined);

  const name = flags.name?.trim() ?? model?.trim().replaceAll('@', '-').slice(-80);
  const { rubric } = await call('study.open', { study, remember: false });
  const last = (await call('judge.list', { study })).versions.findLast(
    (each) => each.judge === flags.name?.trim(),
  );
  if (last && edits.length === 0 && !flags.template)
    return { judge: last.judge, version: last.version };

  const template = TEMPLATES.find(({ id }) => id === flags.template) ?? TEMPLATES[0];
  const base = last && !flags.template ? last.definition : template?.make(rubric);
  let definition = base;
  if (base?.kind === 'llm') {
    const choice = { protocol: protocol ?? base.protocol, model: model ?? base.model };
    const edited: LlmJudge = { ...withModel(base, choice), ...Object.fromEntries(edits) };
    const isUsable = edited.model && (edited.endpoint || flags.writeBatch || flags.readBatch);
    definition = isUsable ? edited : undefined;
  } else if (edits.length > 0) {
    throw new ConcordError(
      'invalid-request',
      `${name} is not an LLM judge, so it has no endpoint or model.`,
    );
  }
  if (!name || !definition) {
    throw new ConcordError(
      'invalid-request',
      'Give --endpoint and --model, or the --name of a saved judge.',
    );
  }
  const { faults } = await call('judge.check', { study, definition });
  if (faults.length > 0 && (endpoint || prompt) && !flags.writeBatch) {
    throw new ConcordError('unusable-input', faults.join(' '));
  }
  return call('judge.save', { study, judge: name, definition });
}
