import type { Trajectory } from './trajectory.ts';

/** JSON that is safe inside a fence: it has no raw line break, and `</` is escaped. */
export function asData(value: unknown): string {
  return JSON.stringify(value).replaceAll('</', '<\\/');
}

/** A trajectory as data for a model's prompt: the context, then one numbered step per line. */
export function fencedTranscript({
  context,
  steps,
}: Pick<Trajectory, 'context' | 'steps'>): string {
  const stepLines = steps.map(({ text, toolCalls, images, ...step }, index) =>
    asData({
      step: index + 1,
      ...step,
      text: text || undefined,
      toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
      images: images?.length,
    }),
  );
  return ['<transcript>', asData({ context }), ...stepLines, '</transcript>'].join('\n');
}
