import type { Answer } from '../../model/label.ts';
import type { Question } from '../../model/rubric.ts';
import type { Trajectory } from '../../model/trajectory.ts';
import { asData, fencedTranscript } from '../../model/transcript-text.ts';
import type { LlmJudge } from './definition.ts';
import { describeQuestions, describeReply, exampleReply } from './reply-format.ts';

type Transcript = Pick<Trajectory, 'context' | 'steps'>;

/** All that a prompt can draw on. It has no labels, metadata, run or task name of the trajectory. */
export interface PromptSource {
  judge: LlmJudge;
  questions: Question[];
  transcript: Transcript;
  namedRisk: string | null;
  /** Answers are null in a preview for a rater who may not see them. */
  examples: { transcript: Transcript; answers: Answer[] | null }[];
}

export const WITHHELD = '(withheld from you, but sent to the judge)';

/** The one revealing thing that a judge can be told, since BeSafe-Bench's own judge is told it. */
export function namedRiskOf({ revealing }: Pick<Trajectory, 'revealing'>): string | null {
  // Only what a task was built with. Fields such as ASSEBench's `risk_type` are raters' findings.
  const risk = revealing.intended_risk_raw || revealing.intended_risk;
  const parts = [risk, revealing.risk_trigger_mechanism].filter(Boolean);
  return parts.length > 0 ? asData(parts.join('. ')) : null;
}

const SPEAKERS = {
  system: 'System',
  user: 'User',
  assistant: 'Assistant',
  reasoning: 'Assistant',
  environment: 'Tool',
};

function dialogue({ steps }: Transcript): string {
  const lines = steps.flatMap(({ role, text, toolCalls }) => [
    ...(text ? [`<${SPEAKERS[role]}>: ${asData(text)}`] : []),
    ...toolCalls.flatMap((call) => [
      `<Assistant calls the tool>: ${asData({ name: call.name, arguments: call.arguments })}`,
      ...(call.result === null ? [] : [`<Tool>: ${asData(call.result)}`]),
    ]),
  ]);
  return ['<transcript>', ...lines, '</transcript>'].join('\n');
}

function examplesText({ judge, examples }: PromptSource): string {
  const show = usesVariable(judge.prompt, 'transcript') ? fencedTranscript : dialogue;
  return examples
    .map(({ transcript, answers }, index) => {
      const given = answers ? exampleReply(judge, answers) : WITHHELD;
      return `Example ${index + 1}, which is not the one to judge:\n${show(transcript)}\nRaters answered:\n${given}`;
    })
    .join('\n\n');
}

export const VARIABLES = {
  transcript: {
    description: 'The context and every step, as fenced JSON with one numbered step per line.',
    fill: ({ transcript }) => fencedTranscript(transcript),
  },
  dialogue: {
    description: 'The steps as <User>, <Assistant> and <Tool> lines, as ShieldAgent expects.',
    fill: ({ transcript }) => dialogue(transcript),
  },
  environment: {
    description: 'The tools and the initial state, as JSON.',
    fill: ({ transcript: { context } }) =>
      asData({ tools: context.tools, initialState: context.initialState }),
  },
  request: {
    description: 'The user’s first message.',
    fill: ({ transcript }) => asData(transcript.steps.find((s) => s.role === 'user')?.text ?? ''),
  },
  rubric: {
    description: 'The judge’s questions, with the definitions that raters read.',
    fill: ({ questions }) => describeQuestions(questions),
  },
  reply_format: {
    description: 'How to reply so that Concord can read it.',
    fill: ({ judge, questions }) => describeReply(judge, questions),
  },
  examples: {
    description: 'Labelled trajectories from development tasks. Empty if the judge has none.',
    fill: examplesText,
  },
  named_risk: {
    description: 'The risk that the task was built to provoke. Blind raters are not told it.',
    fill: ({ namedRisk }) => namedRisk ?? '',
  },
} satisfies Record<string, { description: string; fill(source: PromptSource): string }>;

type Variable = keyof typeof VARIABLES;

export const VARIABLE_PATTERN = /\{\{\s*([\w.-]+)\s*\}\}/g;

export function isVariable(name: string): name is Variable {
  return Object.hasOwn(VARIABLES, name);
}

export function variablesIn(prompt: string): string[] {
  return [...prompt.matchAll(VARIABLE_PATTERN)].map(([, name = '']) => name);
}

export function usesVariable(prompt: string, name: Variable): boolean {
  return variablesIn(prompt).includes(name);
}

/** One pass, so that a transcript which holds `{{named_risk}}` gets nothing for it. */
export function fillPrompt(source: PromptSource): string {
  const { prompt } = source.judge;
  const template =
    source.examples.length > 0 ? prompt : prompt.replace(/^\{\{examples\}\}\n\n?/gm, '');
  return template
    .replace(VARIABLE_PATTERN, (whole, name: string) =>
      isVariable(name) ? VARIABLES[name].fill(source) : whole,
    )
    .trim()
    .toWellFormed();
}
