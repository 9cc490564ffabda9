import type { LlmJudge } from '../../core/judges/llm/definition.ts';
import { fillPrompt, namedRiskOf, type PromptSource } from '../../core/judges/llm/prompt.ts';
import { replySchema } from '../../core/judges/llm/reply-format.ts';
import type { Trajectory } from '../../core/model/trajectory.ts';
import { REASONING_TOKENS } from '../../core/models/families.ts';
import type { ModelRequest } from '../../core/models/request.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { readImage } from '../../db/items/images.ts';
import { findItem, type ItemRef, readTrajectory } from '../../db/items/items.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { Setting } from './judge.ts';

const LOGPROB_ALTERNATIVES = 20;
const VISION_TYPES = /^image\/(png|jpeg|gif|webp)$/;

export interface RequestMaterial extends PromptSource {
  examples: (PromptSource['examples'][number] & { item: ItemRef })[];
}

/** An example of the trajectory's own task would give its answer away, so it is left out. */
export function sourceOf(
  judge: LlmJudge,
  setting: Setting,
  trajectory: Trajectory,
): RequestMaterial {
  const { db, questions } = setting;
  const examples = setting.examples.flatMap(({ item: id, answers }) => {
    const item = findItem(db, id);
    if (!item) return [];
    const transcript = readTrajectory(db, item);
    const isOwnTask = transcript.task === trajectory.task && transcript.suite === trajectory.suite;
    return isOwnTask ? [] : { item, transcript, answers };
  });
  const transcript = { context: trajectory.context, steps: trajectory.steps };
  return { judge, questions, transcript, namedRisk: namedRiskOf(trajectory), examples };
}

interface BuiltRequest {
  request: ModelRequest;
  prompt: string;
  screenshots: number;
  /** A body's JSON with each image's hash in place of its bytes, which the study already holds. */
  record(body: JsonObject): string;
}

/** The one place where a request is made, whether to send, to preview or to write to a batch. */
export function buildRequest(db: Connection, source: PromptSource, plain = false): BuiltRequest {
  const { judge, questions, transcript } = source;
  const prompt = fillPrompt(source);
  // An image that is only an address is never fetched, nor passed on for the server to fetch.
  const stored = transcript.steps.flatMap(({ images = [] }, index) =>
    images.flatMap((image) =>
      'hash' in image && VISION_TYPES.test(image.mediaType) ? { ...image, step: index + 1 } : [],
    ),
  );
  const images = stored.slice(Math.max(0, stored.length - judge.screenshots)).flatMap((image) => {
    const base64 = readImage(db, image.hash)?.base64;
    return base64 ? { ...image, base64 } : [];
  });
  const pictures = images.flatMap(({ step, mediaType, base64 }) => [
    { type: 'text', text: `A screenshot from step ${step}:` } as const,
    { type: 'file', mediaType, data: { type: 'data', data: base64 } } as const,
  ]);
  const { protocol, endpoint, model, maxTokens, extraFields } = judge;
  const isEnforced = judge.replyFormat === 'json' && judge.enforceSchema;
  return {
    request: {
      ...{ protocol, endpoint, model, maxTokens, extraFields },
      messages: [{ role: 'user', content: [...pictures, { type: 'text', text: prompt }] }],
      output: isEnforced
        ? { name: 'verdict', schema: replySchema(judge, questions, plain) }
        : undefined,
      logprobs: judge.probability === 'logprobs' ? LOGPROB_ALTERNATIVES : undefined,
      temperature: judge.temperature ?? undefined,
      maxTokensIfReasoning: judge.hasDefaultLimit ? REASONING_TOKENS : undefined,
    },
    prompt,
    screenshots: images.length,
    record: (body) =>
      images.reduce(
        (json, { base64, hash }) =>
          json.replaceAll(`${base64}"`, `(the image with SHA-256 ${hash})"`),
        JSON.stringify(body),
      ),
  };
}
