import type { ModelRequest } from '../../core/judges/llm/completion.ts';
import type { LlmJudge } from '../../core/judges/llm/definition.ts';
import { fillPrompt, namedRiskOf, type PromptSource } from '../../core/judges/llm/prompt.ts';
import { estimateTokens, TOKENS_PER_IMAGE } from '../../core/judges/llm/prompt-length.ts';
import { replySchema } from '../../core/judges/llm/reply-format.ts';
import { WIRES } from '../../core/judges/llm/response.ts';
import type { MessagePart } from '../../core/judges/llm/wire.ts';
import type { Trajectory } from '../../core/model/trajectory.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { findItem, type ItemRef, readImage, readTrajectory } from '../../db/items/items.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { Setting } from './judge.ts';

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
  /** The body with each image's hash in place of its bytes, which the study already holds. */
  recorded: JsonObject;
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
  const images = stored.slice(Math.max(0, stored.length - judge.screenshots));
  const enforced = judge.replyFormat === 'json' && judge.enforceSchema;
  const wire = WIRES[judge.protocol];
  const bodyWith = (bytesOf: (hash: string) => string | undefined) => {
    const pictures = images.flatMap(({ hash, mediaType, step }): MessagePart[] => {
      const base64 = bytesOf(hash);
      return base64 ? [{ text: `A screenshot from step ${step}:` }, { mediaType, base64 }] : [];
    });
    const schema = enforced ? replySchema(judge, questions, plain) : null;
    return wire.body(judge, [...pictures, { text: prompt }], schema);
  };
  const inputTokens = estimateTokens(prompt) + images.length * TOKENS_PER_IMAGE;
  return {
    request: {
      protocol: judge.protocol,
      url: judge.endpoint && wire.url(judge.endpoint),
      body: bodyWith((hash) => readImage(db, hash)?.base64),
      ceiling: { inputTokens, outputTokens: judge.maxTokens },
    },
    prompt,
    screenshots: images.length,
    recorded: bodyWith((hash) => `(the image with SHA-256 ${hash})`),
  };
}
