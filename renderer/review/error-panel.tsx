import { useState } from 'react';
import type { ErrorSummary, ErrorView } from '../../core/contract/review.ts';
import { describeValue, findAnswer } from '../../core/model/answers.ts';
import type { Question } from '../../core/model/rubric.ts';
import { attempt, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { judgeColumns } from '../labels/judge-cell.tsx';
import { DIGITS } from '../labels/keys.ts';
import { OptionButton } from '../labels/question-block.tsx';
import { describeNumber } from '../labels/verdict-number.ts';
import { useActions } from '../palette/use-actions.ts';
import { Rationales } from '../transcript/rationales.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Pill } from '../ui/pill.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { AskDialog } from './ask-dialog.tsx';
import { HistoryButton } from './history.tsx';
import { Remarks } from './remarks.tsx';
import { RevealSwitch } from './reveal-switch.tsx';
import { showCase, toggleReveal, useReview } from './review-store.ts';
import { ERRORS, referenceText } from './wording.ts';

interface ErrorPanelProps {
  error: ErrorView;
  summary: ErrorSummary | null | undefined;
  judge: string;
  question: Question;
  rater: string;
  onStep: (step: number) => void;
  onNext: () => void;
}

function Finding({ error, judge, question, onStep }: ErrorPanelProps) {
  const { item, kind, part } = error;
  const answer = findAnswer(judgeColumns(item)[0]?.answers ?? [], question);
  const cited = [...new Set(item.verdicts?.flatMap(({ citedSteps }) => citedSteps))];
  const positive = describeValue(question, question.positive ?? '').toLowerCase();
  const measure = answer && describeNumber(answer, positive);
  return (
    <div className="case-notices">
      <p>
        <Pill tone="danger">{ERRORS[kind].one}</Pill>
        {part === 'test' && <Pill title="Tuning a judge on it spoils the test">Test task</Pill>}
      </p>
      <dl className="facts">
        <dt dir="auto">{judge}</dt>
        <dd>
          {answer && describeValue(question, answer.value)}
          {measure && `. ${measure.sentence}`}
        </dd>
        <dt>Reference</dt>
        <dd>{referenceText(item, question)}</dd>
        {cited.length > 0 && <dt>It cites</dt>}
        {cited.length > 0 && (
          <dd className="split-steps">
            {cited.map((step) => (
              <button key={step} type="button" className="link" onClick={() => onStep(step)}>
                Step {step}
              </button>
            ))}
          </dd>
        )}
      </dl>
    </div>
  );
}

export function ErrorPanel(props: ErrorPanelProps) {
  const { error, summary, judge, question, rater, onStep, onNext } = props;
  const { item } = error;
  const { path: study } = useStudy();
  const anonymous = useReview(({ visibility }) => visibility.anonymous);
  const [asking, setAsking] = useState<'cause' | 'reason' | null>(null);

  async function tag(cause: string, remove = false): Promise<void> {
    await call('review.tagError', {
      study,
      judge,
      question: question.id,
      item: item.id,
      cause,
      remove,
    });
  }
  async function reopen(reason: string): Promise<void> {
    await call('review.reopen', { study, rater, item: item.id, reason });
  }
  const causes = (summary?.causes ?? []).map(({ cause, count }, index) => ({
    ...{ cause, count, digit: DIGITS[index], isOn: error.causes.includes(cause) },
    name: `Tag or untag: ${cause}`,
    run: () => void attempt(() => tag(cause, error.causes.includes(cause))),
  }));
  const isReopened = item.reopenedFor !== null;
  const doubt = isReopened
    ? { name: 'Decide it now', run: () => showCase(item.id) }
    : { name: 'Reopen the reference', run: () => setAsking('reason') };
  useKeys({
    ...Object.fromEntries(causes.flatMap((each) => (each.digit ? [[each.digit, each]] : []))),
    a: { name: 'Tag with a new cause', run: () => setAsking('cause') },
    r: doubt,
    Enter: onNext,
  });
  useActions(causes.filter(({ digit }) => digit === undefined));

  return (
    <aside className="side-panel error-panel" aria-label="The judge’s error">
      <div className="panel-tools">
        <RevealSwitch part="anonymous" onToggle={() => toggleReveal('anonymous')} />
        <HistoryButton item={item.id} rater={rater} visibility={{ anonymous, judges: true }} />
      </div>
      <div className="panel-body">
        <Finding {...props} />
        {isReopened && (
          <Banner>
            <strong>Reopened.</strong> <span dir="auto">{item.reopenedFor}</span>
          </Banner>
        )}
        <Rationales verdicts={item.verdicts ?? []} onStep={onStep} />
        <fieldset className="causes">
          <legend className="eyebrow">Causes, and how many errors have each</legend>
          {causes.map(({ cause, count, digit, isOn, run }) => (
            <OptionButton key={cause} shortcut={digit} chosen={isOn} onChoose={run}>
              <span dir="auto">{cause}</span> <span className="count">{count}</span>
            </OptionButton>
          ))}
          <button type="button" className="choice muted" onClick={() => setAsking('cause')}>
            <kbd aria-hidden>A</kbd> Another cause…
          </button>
        </fieldset>
        <Remarks columns={item.columns} questions={item.questions} {...{ question, onStep }} />
      </div>
      <footer>
        <div className="row">
          <Button shortcut="R" onClick={doubt.run}>
            {doubt.name}
          </Button>
          <span className="spacer" />
          <Button
            look="primary"
            shortcut="Enter"
            disabled={error.position === error.total}
            onClick={onNext}
          >
            Next
          </Button>
        </div>
      </footer>
      {asking === 'cause' && (
        <AskDialog
          title="Another cause"
          label="Cause"
          verb="Tag"
          maxLength={80}
          onAnswer={tag}
          onClose={() => setAsking(null)}
        >
          It is then offered for every judge of this study.
        </AskDialog>
      )}
      {asking === 'reason' && (
        <AskDialog
          title="Reopen the reference"
          label="Reason"
          verb="Reopen"
          maxLength={2000}
          onAnswer={reopen}
          onClose={() => setAsking(null)}
        >
          It joins the cases to settle, and stands until it is decided again. Looking again only
          where a judge disagrees favours that judge, so reports say how many were decided this way.
        </AskDialog>
      )}
    </aside>
  );
}
