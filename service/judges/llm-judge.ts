import { failedFinding, type VerdictContent } from '../../core/judges/finding.ts';
import { checkJudge } from '../../core/judges/llm/check.ts';
import type { Completion } from '../../core/judges/llm/completion.ts';
import { callsPerTrajectory, type LlmJudge } from '../../core/judges/llm/definition.ts';
import { usesVariable } from '../../core/judges/llm/prompt.ts';
import { fewestTokens, shortfall } from '../../core/judges/llm/prompt-length.ts';
import { readReply } from '../../core/judges/llm/read-reply.ts';
import { hasProbability } from '../../core/judges/llm/reply-format.ts';
import { vote } from '../../core/judges/llm/vote.ts';
import { fencedTranscript } from '../../core/model/transcript-text.ts';
import type { Ask, JudgeInput, RunnableJudge, Setting } from './judge.ts';
import { buildRequest, sourceOf } from './llm-request.ts';

export function llmJudge(definition: LlmJudge, setting: Setting): RunnableJudge {
  const { db, questions } = setting;
  const { probability, contextTokens } = definition;

  function whyNoProbability(finding: VerdictContent, { tokens }: Completion): string | undefined {
    const isExpected =
      probability !== null && probability !== 'samples' && questions.some(hasProbability);
    if (!isExpected || finding.probabilitySource) return undefined;
    if (probability === 'stated')
      return 'It stated no readable confidence, so there is no probability.';
    return tokens?.length
      ? 'The logprobs did not list both answers, so there is no probability.'
      : 'The server gave no logprobs, so there is no probability.';
  }

  async function judge(subject: JudgeInput, ask: Ask): Promise<VerdictContent> {
    const { steps } = subject.trajectory;
    const source = sourceOf(definition, setting, subject.trajectory);
    const fail = (outcome: 'error' | 'overflow', remark: string) =>
      failedFinding(questions, steps.length, { outcome, remark });
    if (source.namedRisk === null && usesVariable(definition.prompt, 'named_risk')) {
      return fail('error', 'The prompt asks for a named risk, and this trajectory has none.');
    }
    const { request, prompt, recorded } = buildRequest(db, source);
    let input = JSON.stringify(recorded);
    if (contextTokens !== null && fewestTokens(prompt) > contextTokens) {
      const remark = `The prompt does not fit in ${contextTokens} tokens, so it was not sent.`;
      return { ...fail('overflow', remark), input };
    }

    const asked = {
      probability,
      questions,
      steps,
      transcript: fencedTranscript(source.transcript),
    };
    const samples: VerdictContent[] = [];
    while (samples.length < callsPerTrajectory(definition)) {
      let completion = await ask(request, samples.length);
      if (completion.ending === 'unreadable' && 'response_format' in request.body) {
        const plain = buildRequest(db, source, true);
        input = JSON.stringify(plain.recorded);
        completion = await ask(plain.request, samples.length);
      }
      const doubt = shortfall(prompt, completion);
      if (doubt?.isCut) return { ...fail('overflow', doubt.remark), input, reply: completion.text };
      const finding = readReply(completion, asked);
      finding.remark ??= doubt?.remark;
      finding.remark ??= whyNoProbability(finding, completion);
      samples.push(finding);
    }
    const [only] = samples;
    return {
      ...(samples.length === 1 && only ? only : vote(samples, questions, steps.length)),
      input,
    };
  }

  return { endpoints: [definition.endpoint], ...checkJudge(definition, questions), judge };
}
