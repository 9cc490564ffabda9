import { readFileSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../../core/contract/index.ts';
import { ConcordError } from '../../core/errors.ts';
import { parseJson } from '../../core/formats/json-text.ts';
import { isJsonObject, type JsonObject } from '../../core/json.ts';
import type { JudgeRef } from '../../core/judges/common.ts';
import { followJob } from '../../core/judges/follow.ts';
import {
  describeSpending,
  type Limits,
  limitsSchema,
  type Scope,
  scopeSchema,
} from '../../core/judges/job.ts';
import {
  endpointUrlSchema,
  type LlmJudge,
  protocolSchema,
  usualProbability,
} from '../../core/judges/llm/definition.ts';
import { TEMPLATES } from '../../core/judges/templates.ts';
import { counted } from '../../core/plural.ts';
import { probabilitySourceSchema } from '../../core/verdict.ts';
import { checked, number } from '../flag-values.ts';
import { addRuleFlags, type RuleFlags, saveFromRuleFlags } from '../rule-flags.ts';
import { EXIT, print, printJson, tell } from '../terminal.ts';
import { withService } from '../with-service.ts';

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

interface Flags extends RuleFlags, Partial<Settings & Scope & Limits> {
  template?: string;
  prompt?: string;
  probability?: NonNullable<LlmJudge['probability']> | 'none';
  keyEnv?: string;
  writeBatch?: string;
  readBatch?: string;
  json?: boolean;
}

type Counts = Record<'judged' | 'failed' | 'skipped', number>;

function jsonObject(text: string): JsonObject {
  const value = parseJson(text);
  if (isJsonObject(value)) return value;
  throw new InvalidArgumentError('It must be a JSON object.');
}

export function addJudgeCommand(program: Command): void {
  const oneOf = (flag: string, description: string, choices: readonly string[]) =>
    new Option(flag, description).choices(choices);
  const sources = [...probabilitySourceSchema.options, 'none'];
  const command = program
    .command('judge')
    .description('have a judge give verdicts on the trajectories that it has not judged yet')
    .argument('<study>')
    .option('--endpoint <url>', 'where the transcripts are sent')
    .option('--model <name>')
    .addOption(oneOf('--protocol <protocol>', 'default: openai', protocolSchema.options))
    .option('--name <name>', 'the judge to make or run (default: the model’s name)')
    .option('--limit <n>', 'keep to the first n trajectories, in a fixed random order', number)
    .option('--json', 'print the result as JSON')
    .addOption(
      oneOf(
        '--template <id>',
        'default: rubric',
        TEMPLATES.map(({ id }) => id),
      ),
    )
    .option('--prompt <file>', 'a prompt to use in place of the template’s')
    .addOption(oneOf('--probability <source>', 'default: logprobs where there are any', sources))
    .option('--samples <n>', 'how many replies vote, with --probability samples', number)
    .option('--screenshots <n>', 'send a trajectory’s last n screenshots', number)
    .option('--max-tokens <n>', 'the longest reply', number)
    .option('--temperature <t>', 'default: the server’s', number)
    .option('--context-tokens <n>', 'the model’s context window', number)
    .option('--extra-fields <json>', 'more fields for each request', jsonObject)
    .addOption(oneOf('--part <part>', 'default: all', scopeSchema.shape.part.unwrap().options))
    .option('--retry-failed', 'judge again where this version has only failed')
    .option('--concurrency <n>', 'calls at once (default: 4)', number)
    .option('--per-minute <n>', 'the most calls to start in a minute', number)
    .option('--timeout-seconds <s>', 'for one call (default: 180)', number)
    .option('--retries <n>', 'for one call (default: 4)', number)
    .option('--input-price <dollars>', 'for a million tokens', number)
    .option('--output-price <dollars>', 'for a million tokens', number)
    .option('--budget <dollars>', 'stop before the cost could pass this', number)
    .option('--key-env <variable>', 'holds the key for --endpoint (default: CONCORD_API_KEY)')
    .option('--write-batch <file>', 'write the requests as an OpenAI batch file, and send nothing')
    .option('--read-batch <file>', 'store the results of a batch, and send nothing')
    .action((study: string, flags: Flags) => withService((call) => judge(call, study, flags)));
  addRuleFlags(command);
}

/** The flags are edits to the last version of the judge that `--name` names, or to a template. */
async function settleVersion(call: Client, study: string, flags: Flags): Promise<JudgeRef> {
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
    const edited: LlmJudge = { ...base, ...Object.fromEntries(edits) };
    if (!edited.model || !(edited.endpoint || flags.writeBatch || flags.readBatch))
      definition = undefined;
    else {
      const isNewGround = base !== last?.definition || base.protocol !== edited.protocol;
      if (isNewGround && probability === undefined) {
        edited.probability = usualProbability(edited.protocol, edited.model);
      }
      definition = edited;
    }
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

/** Typing an address is consent to it, and ties the key to it, for this command alone. */
async function allowTypedHost(call: Client, { endpoint, keyEnv }: Flags): Promise<void> {
  if (!endpoint) return;
  await call('judge.allowHost', { endpoint, remember: false });
  const isTiedElsewhere = !keyEnv && process.env.CONCORD_API_URL;
  const key = isTiedElsewhere ? undefined : process.env[keyEnv ?? 'CONCORD_API_KEY'];
  if (key) await call('judge.setKey', { endpoint, key, remember: false });
  else if (keyEnv)
    throw new ConcordError('invalid-request', 'The variable that --key-env names is not set.');
}

async function runJob(
  call: Client,
  version: JudgeRef & { study: string },
  scope: Scope,
  limits: Limits,
) {
  const { toJudge, hosts, warnings } = await call('judge.plan', { ...version, scope });
  for (const warning of warnings) tell(`Warning: ${warning}`);
  for (const { origin } of hosts.filter(({ allowed }) => allowed && toJudge > 0)) {
    tell(`Sending ${counted(toJudge, 'transcript')} to ${origin}.`);
  }
  const job = {
    study: version.study,
    key: (await call('judge.start', { ...version, scope, limits })).key,
  };
  const pause = () => void call('judge.pause', job).catch(() => {});
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, pause);

  let told = { tenths: 0, reason: '' };
  const ending = await followJob(call, job, (status) => {
    const done = status.judged + status.failed;
    const tenths = Math.floor((done / status.total) * 10);
    if (tenths > told.tenths) tell(`${done} of ${status.total}: ${describeSpending(status)}`);
    if (status.reason && !told.reason) tell(status.reason);
    told = { tenths, reason: status.reason ?? '' };
  });
  if (ending.inputTokens > 0) tell(`Used ${describeSpending(ending)}.`);
  if (ending.state === 'paused') {
    tell(`Stopped. ${ending.reason} The same command carries on from here.`);
    process.exitCode = EXIT.rejectedOrFailed;
  }
  return ending;
}

async function judge(call: Client, study: string, flags: Flags): Promise<void> {
  const [scope, limits] = [checked(scopeSchema, flags), checked(limitsSchema, flags)];
  if (flags.endpoint !== undefined) checked(endpointUrlSchema, flags.endpoint);
  const version = {
    study,
    ...((await saveFromRuleFlags(call, study, flags)) ?? (await settleVersion(call, study, flags))),
  };
  if (flags.writeBatch) {
    const written = await call('judge.writeBatch', { ...version, scope, path: flags.writeBatch });
    if (written.left > 0)
      tell(`${written.left} did not fit. Write another file once these are read back.`);
    if (flags.json) printJson(written);
    else print(`Wrote the requests for ${counted(written.trajectories, 'trajectory')}.`);
    return;
  }

  let counts: Counts;
  if (flags.readBatch) {
    const { rejected, ...read } = await call('judge.readBatch', {
      ...version,
      path: flags.readBatch,
    });
    for (const { location, reason } of rejected) tell(`Rejected ${location}: ${reason}`);
    if (rejected.length > 0) process.exitCode = EXIT.rejectedOrFailed;
    counts = read;
  } else {
    await allowTypedHost(call, flags);
    counts = await runJob(call, version, scope, limits);
  }

  const { judged, failed, skipped } = counts;
  const remarks = await call('judge.remarks', version);
  for (const { outcome, remark, count } of remarks) tell(`${count} ${outcome}: ${remark}`);
  if (remarks.some(({ outcome }) => outcome !== 'answered' && outcome !== 'undecided'))
    tell('--retry-failed judges the failures again.');
  if (failed > 0) process.exitCode = EXIT.rejectedOrFailed;
  if (flags.json) printJson({ judged, failed, skipped });
  else
    print(
      `${version.judge}, version ${version.version}: ${judged} judged, ${failed} failed, ${skipped} skipped.`,
    );
}
