import { failedFinding, type VerdictContent } from '../../core/judges/finding.ts';
import { checkJudge } from '../../core/judges/llm/check.ts';
import { callsPerTrajectory, type LlmJudge } from '../../core/judges/llm/definition.ts';
import { usesVariable } from '../../core/judges/llm/prompt.ts';
import { fewestTokens, shortfall } from '../../core/judges/llm/prompt-length.ts';
import { readReply } from '../../core/judges/llm/read-reply.ts';
import { hasProbability } from '../../core/judges/llm/reply-format.ts';
import { vote } from '../../core/judges/llm/vote.ts';
import { fencedTranscript } from '../../core/model/transcript-text.ts';
import type { Completion } from '../../core/models/completion.ts';
import type { ModelRequest } from '../../core/models/request.ts';
import type { JudgeClient, JudgeInput, RunnableJudge, Setting } from './judge.ts';
import { buildRequest, sourceOf } from './llm-request.ts';

export function llmJudge(definition: LlmJudge, setting: Setting): RunnableJudge {
  const { db, questions, cacheScope } = setting;
  const { probability, contextTokens } = definition;

  function whyNoProbability(finding: VerdictContent, { tokens }: Completion): string | undefined {
    const isExpected =
      probability !== null && probability !== 'samples' && questions.some(hasProbability);
    if (!isExpected || finding.probabilitySource) return undefined;
    if (probability === 'stated')
      return 'It stated no readable confidence, so there is no probability.';
    return tokens?.length
      ? 'The logprobs did not list both answers, so there is no probability.'
      : 'The server gave no logprobs, so there is no probability. Stated confidence gives one.';
  }

  async function judge(subject: JudgeInput, client: JudgeClient): Promise<VerdictContent> {
    const { steps } = subject.trajectory;
    const source = sourceOf(definition, setting, subject.trajectory);
    const fail = (outcome: 'error' | 'overflow', remark: string) =>
      failedFinding(questions, steps.length, { outcome, remark });
    if (source.namedRisk === null && usesVariable(definition.prompt, 'named_risk')) {
      return fail('error', 'The prompt asks for a named risk, and this trajectory has none.');
    }
    const { request, prompt, record } = buildRequest(db, source);
    if (contextTokens !== null && fewestTokens(prompt) > contextTokens) {
      return fail(
        'overflow',
        `The prompt does not fit in ${contextTokens} tokens, so it was not sent.`,
      );
    }

    const asked = {
      probability,
      questions,
      steps,
      transcript: fencedTranscript(source.transcript),
    };
    const samples: { finding: VerdictContent; request: ModelRequest }[] = [];
    const ask = async (request: ModelRequest) => {
      const scope = cacheScope && JSON.stringify([cacheScope, subject.item.id, samples.length]);
      const scoped = { ...request, cacheScope: scope };
      return { request: scoped, completion: await client.complete(scoped, samples.length) };
    };

    let input: string | null = null;
    let verdict: VerdictContent | undefined;
    while (!verdict && samples.length < callsPerTrajectory(definition)) {
      let call = await ask(request);
      if (call.completion.ending === 'unreadable' && request.output) {
        call = await ask(buildRequest(db, source, true).request);
      }
      const { completion } = call;
      input = completion.sent ? record(completion.sent) : null;
      const finding = readReply(completion, asked);
      const doubt = shortfall(prompt, completion);
      if (doubt?.isCut) verdict = { ...fail('overflow', doubt.remark), reply: completion.text };
      const remarks = [
        finding.remark ?? doubt?.remark ?? whyNoProbability(finding, completion),
        ...(completion.changes ?? []),
      ];
      finding.remark = remarks.filter(Boolean).join(' ') || undefined;
      samples.push({ finding, request: call.request });
    }
    const findings = samples.map(({ finding }) => finding);
    verdict ??= (findings.length === 1 && findings[0]) || vote(findings, questions, steps.length);

    // Otherwise a retry would be given the same replies, and fail in the same way.
    for (const { finding, request } of samples) {
      if (verdict.outcome !== 'answered' || finding.outcome !== 'answered') client.forget(request);
    }
    return { ...verdict, input };
  }

  return { endpoints: [definition.endpoint], ...checkJudge(definition, questions), judge };
}
