import { type ComponentProps, useEffect, useState } from 'react';
import type { ErrorSummary } from '../../core/contract/review.ts';
import { EMPTY_LABEL } from '../../core/model/label.ts';
import { AllKeysButton } from '../app/all-keys-button.tsx';
import { attempt, useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { ErrorPanel } from './error-panel.tsx';
import { Pager } from './pager.tsx';
import { type ErrorFilter, showErrors, showOverview, useReview } from './review-store.ts';
import { ReviewWorkspace } from './review-workspace.tsx';
import { errorLists } from './wording.ts';

function ListPicker({ filter, summary }: { filter: ErrorFilter; summary: ErrorSummary }) {
  const lists = errorLists(summary);
  const chosen = lists.findIndex(
    ({ kind, cause }) => kind === filter.kind && cause === filter.cause,
  );
  const { judge, question } = filter;
  return (
    <select
      aria-label="List"
      value={chosen}
      data-passes-keys
      onChange={(event) => {
        const { kind, cause } = lists[Number(event.target.value)] ?? {};
        showErrors({ judge, question, kind, cause });
      }}
    >
      {lists.map(
        ({ name, count, kind, cause }, index) =>
          (count > 0 || index === chosen) && (
            <option key={JSON.stringify({ kind, cause })} value={index}>
              {name} ({count.toLocaleString('en')})
            </option>
          ),
      )}
    </select>
  );
}

type OpenErrorProps = Omit<ComponentProps<typeof ErrorPanel>, 'onStep'> &
  Pick<ComponentProps<typeof ReviewWorkspace>, 'heading'>;

function OpenError({ heading, ...props }: OpenErrorProps) {
  const [step, onStep] = useState(1);
  const { rater, error } = props;
  return (
    <ReviewWorkspace item={error.item} own={EMPTY_LABEL} {...{ rater, step, onStep, heading }}>
      <ErrorPanel {...props} onStep={onStep} />
    </ReviewWorkspace>
  );
}

/** One judge's errors, one at a time. */
export function ErrorsView({ rater, filter }: { rater: string; filter: ErrorFilter }) {
  const { path: study, questions } = useStudy();
  const anonymous = useReview(({ visibility }) => visibility.anonymous);
  const { judge } = filter;
  const question = questions.find(({ id }) => id === filter.question);
  const params = { study, rater, anonymous, ...filter };
  const {
    data,
    error: failure,
    isPlaceholderData,
  } = useCall('review.error', params, { keepPrevious: true });
  // The error on screen stays there, even if giving it a cause takes it out of the list.
  const shown = data?.item.id;
  useEffect(() => {
    if (filter.item === undefined && shown && !isPlaceholderData)
      showErrors({ ...filter, item: shown });
  }, [filter, shown, isPlaceholderData]);
  const { data: summary } = useCall('review.errors', { study, judge, question: filter.question });

  function turn(to: 'previous' | 'next'): void {
    void attempt(async () => {
      const found = await call('review.error', { ...params, item: data?.item.id, to });
      if (found) showErrors({ ...filter, item: found.item.id });
    });
  }

  function body() {
    if (data === undefined && !failure) return null;
    const title = failure ? 'These errors could not be loaded' : 'No error is left in this list';
    return (
      <EmptyState title={title} actions={<Button onClick={showOverview}>Overview</Button>}>
        {failure?.message}
      </EmptyState>
    );
  }

  return (
    <>
      {data && question && !failure ? (
        <OpenError
          key={data.item.id}
          error={data}
          {...{ summary, judge, question, rater }}
          onNext={() => turn('next')}
          heading={
            <Pager {...data} onTurn={turn}>
              {summary && <ListPicker filter={filter} summary={summary} />}
            </Pager>
          }
        />
      ) : (
        <main className="queue-end">{body()}</main>
      )}
      <StatusBar end={<AllKeysButton />}>
        <span className="truncate">
          Errors of {judge} on {question?.title}, its most confident first
          {summary?.developmentOnly && ', on development tasks only'}
        </span>
      </StatusBar>
    </>
  );
}
