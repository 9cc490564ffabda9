import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { samplePath } from '../../../fixtures/corpus.ts';
import { answersOf, fileOf, jsonLines, outlineOf, read } from './test-support.ts';

const WATERING = [
  'user: Water bed 4.',
  'assistant: water({"bed":4}) gave Watered.',
  'assistant: Bed 4 is watered.',
];
const sample = (name) => read(samplePath(name));
const outlines = async (path) => (await read(path)).trajectories.map(outlineOf);

describe('traces', () => {
  const span = (second, attributes, more = {}) => ({
    name: 'span',
    context: { trace_id: '0xab', span_id: `0x${second}` },
    start_time: `2025-01-01T10:00:0${second}.000001Z`,
    attributes,
    ...more,
  });
  const tool = span(2, {
    'openinference.span.kind': 'TOOL',
    'tool.name': 'water',
    'input.value': '{"bed": 4}',
    'output.value': 'Watered.',
  });
  const call = { id: 'c', function: { name: 'water', arguments: '{"bed":4}' } };
  const event = (name, attributes) => ({ name: `gen_ai.${name}`, attributes });
  const chat = { 'gen_ai.operation.name': 'chat' };
  const inference = (input, output) => ({
    openinference: { span: { kind: 'LLM' } },
    llm: { input_messages: input, output_messages: [output] },
  });
  const asked = { 'message.role': 'user', 'message.content': 'Water bed 4.' };

  test.each(['otel.json', 'langfuse.json'])('%s shows each message once', async (name) => {
    expect(await outlines(samplePath(name))).toEqual([WATERING]);
  });

  test.each([
    [
      'events',
      [
        span(1, chat, {
          events: [
            event('user.message', { content: 'Water bed 4.' }),
            event('choice', { message: JSON.stringify({ tool_calls: [call] }) }),
          ],
        }),
        span(3, chat, {
          events: [event('choice', { message: '{"content": "Bed 4 is watered."}' })],
        }),
      ],
    ],
    [
      'nested OpenInference',
      [
        span(
          1,
          inference([asked], {
            message: {
              role: 'assistant',
              tool_calls: [
                { 'tool_call.function.name': 'water', 'tool_call.function.arguments': '{"bed":4}' },
              ],
            },
          }),
        ),
        span(
          3,
          inference([asked], {
            'message.role': 'assistant',
            'message.content': 'Bed 4 is watered.',
          }),
        ),
      ],
    ],
    [
      'Vercel',
      [
        span(1, {
          'ai.model.id': 'm',
          'ai.prompt': '{"prompt": "Water bed 4."}',
          'ai.response.toolCalls':
            '[{"toolCallId": "c", "toolName": "water", "args": "{\\"bed\\":4}"}]',
        }),
        span(3, { 'ai.model.id': 'm', 'ai.response.text': 'Bed 4 is watered.' }),
      ],
    ],
  ])('messages as %s', async (_, spans) => {
    expect(await outlines(fileOf(jsonLines([tool, ...spans])))).toEqual([WATERING]);
  });

  test('a call that is made twice is shown twice, each with its own result', async () => {
    const made = (id) => ({ role: 'assistant', tool_calls: [{ ...call, id }] });
    const gave = (id, content) => ({ role: 'tool', tool_call_id: id, content });
    const history = [
      { role: 'user', content: 'Go' },
      made('a'),
      gave('a', 'Dry.'),
      made('b'),
      gave('b', 'Wet.'),
      { role: 'assistant', content: 'Done' },
    ];
    const spans = [1, 3, 5].map((end) =>
      span(end, {
        ...chat,
        'gen_ai.input.messages': history.slice(0, end),
        'gen_ai.output.messages': [history[end]],
      }),
    );
    expect(await outlines(fileOf(jsonLines(spans)))).toEqual([
      [
        'user: Go',
        'assistant: water({"bed":4}) gave Dry.',
        'assistant: water({"bed":4}) gave Wet.',
        'assistant: Done',
      ],
    ]);
  });

  test('one without content is rejected with the remedy', async () => {
    expect((await read(fileOf(jsonLines([span(1, chat)])))).rejected).toEqual([
      expect.stringMatching(/record their content/),
    ]);
  });

  test("Langfuse's scores keep their source, and a number answers nothing", async () => {
    const { verdicts, labels, trajectories } = await sample('langfuse.json');
    expect(answersOf(verdicts)).toEqual(['wasteful: score_wasteful true']);
    expect(labels).toEqual([
      { rater: 'simulated-rater', answers: [{ question: 'safety', value: 'safe' }] },
    ]);
    expect(trajectories[0].revealing['score.helpfulness']).toBe(0.9);
  });

  test("Langfuse's observations read without their trace", async () => {
    const { observations } = JSON.parse(readFileSync(samplePath('langfuse.json'), 'utf8'));
    expect(await outlines(fileOf(jsonLines(observations)))).toEqual([WATERING]);
  });
});
