import { Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { JudgeRef } from '../../core/judges/common.ts';
import { describeRemark } from '../../core/judges/job.ts';
import { describeOpenings, type SplitPart, type SplitSummary } from '../../core/judges/split.ts';
import { counted } from '../../core/util/plural.ts';
import { attempt, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { isWritten, type JudgeVersionEntry } from './judge-entries.ts';
import { MeasurementView } from './measurement-view.tsx';
import { SplitCard } from './split-card.tsx';
import { VersionDiff } from './version-diff.tsx';

const PARTS = [
  { id: 'development', name: 'Development' },
  { id: 'test', name: 'Test' },
] as const;

interface ResultsProps {
  rater: string;
  shown: JudgeVersionEntry;
  /** The questions that the shown version answers. */
  questionIds: string[];
  /** All of this judge's versions. */
  versions: JudgeVersionEntry[];
  split: SplitSummary | null;
  /** Shown at the top of the side column. */
  children?: ReactNode;
}

function Remarks({ judge, version }: JudgeRef) {
  const { path: study } = useStudy();
  const { data: remarks = [] } = useCall('judge.remarks', { study, judge, version });
  if (remarks.length === 0) return null;
  return (
    <section className="card judge-section" aria-label="Failures and remarks">
      <h2>Failures and remarks, on all that it judged</h2>
      <dl className="facts">
        {remarks.map((each) => (
          <div key={each.outcome}>
            <dt>
              {each.count} {each.outcome}
            </dt>
            <dd>{describeRemark(each)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function Results({ rater, shown, questionIds, versions, split, children }: ResultsProps) {
  const { path: study, questions: known } = useStudy();
  const { judge, version } = shown;
  const earlier = versions
    .slice(0, versions.indexOf(shown))
    .findLast((each) => !isWritten(each) || each.answered > 0);
  const [against, setAgainst] = useState(earlier?.version ?? '');
  const [asked, setAsked] = useState<string | null>(null);
  const [part, setPart] = useState<SplitPart>('development');
  // Agreeing to see one list is not agreeing to see the next.
  const [revealed, setRevealed] = useState<string | null>(null);

  const others = versions.filter(
    (each) =>
      each !== shown &&
      each.version !== '' &&
      (!isWritten(each) || each.answered + each.failed > 0),
  );
  const before = others.find((each) => each.version === against);
  const questions = questionIds.flatMap((id) =>
    known.filter((each) => each.id === id && each.scope === 'trajectory' && each.type !== 'text'),
  );
  const question = questions.find(({ id }) => id === asked) ?? questions[0];
  const view = {
    study,
    rater,
    judge,
    version,
    before: before?.version,
    question: question?.id ?? '',
    part,
  };
  const reveal = revealed === JSON.stringify(view);
  const { data: measurement, error } = useCall(
    'judge.measure',
    { ...view, reveal },
    { enabled: !!question },
  );

  const unopened = [...(before ? [before] : []), shown]
    .filter(isWritten)
    .filter(
      (each) =>
        !split?.openings.some(
          (opened) => opened.judge === judge && opened.version === each.version,
        ),
    );
  const open = () =>
    attempt(async () => {
      for (const each of unopened)
        await call('judge.openTest', { study, judge, version: each.version });
    });

  return (
    <div className="judge-results">
      <div className="judge-findings">
        <div className="row">
          {split && <Tabs label="Part" tabs={PARTS} current={part} onChange={setPart} />}
          <span className="spacer" />
          {questions.length > 1 && (
            <select
              aria-label="Question"
              value={question?.id}
              onChange={({ target }) => setAsked(target.value)}
            >
              {questions.map(({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ))}
            </select>
          )}
          {others.length > 0 && (
            <select
              aria-label="Compare with"
              value={against}
              onChange={({ target }) => setAgainst(target.value)}
            >
              <option value="">No comparison</option>
              {others.map((each) => (
                <option key={each.version} value={each.version}>
                  Compare with version {each.version}
                </option>
              ))}
            </select>
          )}
        </div>
        {error && <Banner tone="danger">{error.message}</Banner>}
        {measurement === null && split && (
          <EmptyState
            title="Test figures are covered"
            actions={
              <Button onClick={open}>
                <Lock /> Open them for {counted(unopened.length, 'version')}
              </Button>
            }
          >
            Open them when you have finished tuning. Each opening is counted, since a judge that is
            chosen by its test figures has been tuned on them. {describeOpenings(split)}
          </EmptyState>
        )}
        {(measurement?.items === 0 || !question) && (
          <EmptyState title="Nothing to measure yet">
            That takes trajectories{split && ` of ${part} tasks`} that have both a label and a
            verdict from {before ? 'each of the two versions' : 'this version'}.
          </EmptyState>
        )}
        {measurement && measurement.items > 0 && question && (
          <MeasurementView
            {...{ measurement, question, version }}
            before={before?.version}
            onReveal={() => setRevealed(JSON.stringify(view))}
          />
        )}
      </div>
      <div className="judge-findings">
        {children}
        {before && isWritten(before) && isWritten(shown) && (
          <VersionDiff before={before} after={shown} />
        )}
        <Remarks judge={judge} version={version} />
        <SplitCard split={split} />
      </div>
    </div>
  );
}
