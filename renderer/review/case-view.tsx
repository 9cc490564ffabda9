import { useCallback, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { ReviewItem, ReviewView } from '../../core/contract/review.ts';
import { applicableAnswers } from '../../core/model/answers.ts';
import { CASE_LISTS, type CaseList } from '../../core/review/cases.ts';
import { counted } from '../../core/util/plural.ts';
import { AllKeysButton } from '../app/all-keys-button.tsx';
import { command } from '../app/commands.ts';
import { notify, useApp, useStudy } from '../app/store.ts';
import { useHoldChanges } from '../changes/topic-events.ts';
import { SaveFailure, SaveState } from '../labels/save-state.tsx';
import { sessionOf } from '../labels/sessions.ts';
import { useActiveTime } from '../labels/use-active-time.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { DecisionPanel } from './decision-panel.tsx';
import { Pager } from './pager.tsx';
import { ReviewSession } from './review-session.ts';
import { showCases, showOverview, useReview } from './review-store.ts';
import { ReviewWorkspace } from './review-workspace.tsx';
import { LISTS } from './wording.ts';

async function undo(session: ReviewSession): Promise<void> {
  if (await session.undo()) notify('Took back your last decision, on this trajectory.');
}

interface CaseProps {
  session: ReviewSession;
  queueView: ReviewView;
}

function OpenCase({
  session,
  queueView,
  item,
  rater,
}: CaseProps & { item: ReviewItem; rater: string }) {
  const { questions } = item;
  const list = useReview((state) => state.list);
  const step = useStore(session.store, (state) => state.step);
  const given = useStore(session.store, (state) => state.content.answers);
  const evidence = useStore(session.store, (state) => state.content.evidence);
  const answers = useMemo(() => applicableAnswers(questions, given), [questions, given]);
  const onStep = useCallback((step: number) => session.store.setState({ step }), [session]);

  const heading = (
    <Pager {...queueView} item={item} onTurn={(to) => session.move(to)}>
      <select
        aria-label="List"
        value={list}
        data-passes-keys
        onChange={(event) => {
          showCases(event.target.value as CaseList);
          void session.load();
        }}
      >
        {CASE_LISTS.map((id) => (
          <option key={id} value={id}>
            {LISTS[id].name}
          </option>
        ))}
      </select>
      <p className="muted" data-testid="progress">
        <strong>{queueView.settled.toLocaleString('en')}</strong> of{' '}
        {queueView.total.toLocaleString('en')} settled
      </p>
      <progress aria-label="Progress" value={queueView.settled} max={queueView.total} />
    </Pager>
  );
  return (
    <ReviewWorkspace {...{ item, rater, step, onStep, heading }} own={{ answers, evidence }}>
      <DecisionPanel {...{ session, item, rater, onStep }} />
    </ReviewWorkspace>
  );
}

function ListEnd({ session, queueView: { total, settled } }: CaseProps) {
  const list = useReview((state) => state.list);
  useKeys({ Escape: showOverview });
  const waiting = total - settled;
  const actions = (
    <>
      <Button shortcut="Esc" onClick={showOverview}>
        Overview
      </Button>
      {total > 0 && (
        <Button onClick={() => session.move(waiting > 0 ? 'unsettled' : 'next')}>
          {waiting > 0 ? 'Go back to it' : 'Read them again'}
        </Button>
      )}
      <Button look="primary" onClick={command('show-reports')}>
        See the reports
      </Button>
    </>
  );
  return (
    <EmptyState
      title={waiting > 0 ? 'No other case waits' : 'Nothing is left to settle'}
      actions={actions}
    >
      {LISTS[list].name}: {settled.toLocaleString('en')} of {counted(total, 'case')} settled.
    </EmptyState>
  );
}

export function CaseView({ rater }: { rater: string }) {
  const session = sessionOf(ReviewSession, useStudy().path, rater);
  const queueView = useStore(session.store, (state) => state.queueView);
  // Nothing shows until a reload, since the session's last view may hold names or verdicts that are
  // now hidden.
  const [isLoaded, setLoaded] = useState(false);
  useEffect(() => void session.load().then(() => setLoaded(true)), [session]);
  const item = isLoaded ? queueView?.item : undefined;
  useEffect(() => {
    if (item !== undefined) useReview.setState({ item: item?.id });
  }, [item]);
  useEffect(
    () =>
      session.store.subscribe((now, before) => {
        // A notice about one case is cleared, so that it is not read as being about the next.
        const { notice } = useApp.getState();
        if (now.queueView !== before.queueView && !notice?.isError)
          useApp.setState({ notice: null });
      }),
    [session],
  );
  useHoldChanges();
  useActiveTime(session);
  useKeys({ 'Mod+z': { name: 'Undo', run: () => undo(session) } });

  const hints = (
    <>
      <span>
        <kbd>⇧A</kbd> take a column’s answers
      </span>
      <span>
        <kbd>←</kbd> <kbd>→</kbd> case
      </span>
      <AllKeysButton />
    </>
  );
  return (
    <>
      {queueView && item ? (
        <OpenCase key={item.id} {...{ session, queueView, item, rater }} />
      ) : (
        <main className="queue-end">
          <SaveFailure session={session} />
          {isLoaded && queueView && <ListEnd session={session} queueView={queueView} />}
        </main>
      )}
      <StatusBar end={hints}>
        <SaveState session={session} />
        <span>A decision sets the reference. The raters’ labels stay as they are.</span>
      </StatusBar>
    </>
  );
}
