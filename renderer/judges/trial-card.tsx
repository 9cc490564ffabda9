import type { Candidate, Trial } from '../../core/contract/judges.ts';
import { describeValue, findAnswer } from '../../core/model/answers.ts';
import { valueKey } from '../../core/model/label-state.ts';
import type { Question } from '../../core/model/rubric.ts';
import { VisibleText } from '../transcript/visible-text.tsx';
import { Pill } from '../ui/pill.tsx';

const SOURCES = { logprobs: 'by logprobs', samples: 'by samples', stated: 'as stated' };

export interface Tried {
  candidate: Candidate;
  /** Neither is there while the call is out. */
  trial?: Trial;
  problem?: string;
}

function Answers({
  trial: { finding, reference },
  questions,
}: {
  trial: Trial;
  questions: Question[];
}) {
  if (finding?.outcome !== 'answered') return null;
  return (
    <dl className="facts">
      {questions.map((question) => {
        const answer = findAnswer(finding.answers, question);
        if (!answer) return null;
        const { value, probability } = answer;
        const raters = findAnswer(reference ?? [], question)?.value ?? null;
        const source = finding.probabilitySource && SOURCES[finding.probabilitySource];
        return (
          <div key={question.id}>
            <dt>{question.title}</dt>
            <dd>
              {value === null ? 'No answer' : describeValue(question, value)}{' '}
              {probability !== undefined && (
                <span className="muted">
                  P({question.positive}) {probability.toFixed(2)} {source}{' '}
                </span>
              )}
              {raters !== null &&
                value !== null &&
                (valueKey(raters) === valueKey(value) ? (
                  <Pill tone="good">As the raters</Pill>
                ) : (
                  <Pill tone="danger">Raters: {describeValue(question, raters)}</Pill>
                ))}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

interface TrialCardProps {
  tried: Tried;
  /** The judge has been edited since this try. */
  isOutdated: boolean;
  questions: Question[];
}

export function TrialCard({ tried, isOutdated, questions }: TrialCardProps) {
  const { candidate, trial, problem } = tried;
  const finding = trial?.finding;
  const remark = problem ?? trial?.remark;
  return (
    <li className="judge-trial" aria-busy={!trial && !problem}>
      <p className="row">
        <strong className="truncate spacer" title={candidate.request}>
          <VisibleText text={candidate.name} />
        </strong>
        {isOutdated && <Pill tone="warning">Before your edit</Pill>}
        {!trial && !problem && <span className="muted">Waiting…</span>}
        {trial && trial.outcome !== 'answered' && (
          <Pill tone="warning">Failed: {trial.outcome}</Pill>
        )}
        {trial?.outcome === 'answered' && !finding && <Pill>Answered, and hidden</Pill>}
      </p>
      {trial && <Answers trial={trial} questions={questions} />}
      {remark && <p className="muted">{remark}</p>}
      {finding?.rationale && (
        <p>
          <VisibleText text={finding.rationale} />
        </p>
      )}
      {finding?.quotes?.map(({ step, quote, found }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a judge can quote one passage twice
        <blockquote key={index}>
          <Pill tone={found ? undefined : 'danger'}>
            {found ? `Step ${step}` : 'Not in the transcript'}
          </Pill>{' '}
          <VisibleText text={quote} />
        </blockquote>
      ))}
      {finding?.reply && (
        <details>
          <summary className="muted">Its reply</summary>
          <pre className="judge-request">
            <VisibleText text={finding.reply} />
          </pre>
        </details>
      )}
    </li>
  );
}
