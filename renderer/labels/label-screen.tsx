import { useCallback, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { QueueView } from '../../core/contract/labels.ts';
import type { ItemView } from '../../core/contract/library.ts';
import { applicableAnswers } from '../../core/model/answers.ts';
import { MODES } from '../../core/model/study.ts';
import { AllKeysButton } from '../app/all-keys-button.tsx';
import { useApp, useStudy } from '../app/store.ts';
import { useHoldChanges, useOnChange } from '../changes/topic-events.ts';
import { RubricInUse } from '../rubrics/rubric-in-use.tsx';
import { stepBadges } from '../transcript/badges.ts';
import { Workspace } from '../transcript/workspace.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { Answering } from './answering.ts';
import { grantKeys } from './keys.ts';
import { LabelPanel } from './label-panel.tsx';
import { QueueEnd } from './queue-end.tsx';
import { QueueHeading } from './queue-heading.tsx';
import { SaveFailure, SaveState } from './save-state.tsx';
import { LabelSession } from './session.ts';
import { sessionOf } from './sessions.ts';
import { useActiveTime } from './use-active-time.ts';
import { undoLabel, useLabelKeys } from './use-label-keys.ts';
import './label.css';

interface ItemProps {
  session: LabelSession;
  rater: string;
  queueView: QueueView;
  item: ItemView;
}

function ItemToLabel({ session, rater, queueView, item }: ItemProps) {
  const { rubric, questions: known } = useStudy();
  const { questions } = rubric;
  const step = useStore(session.store, (state) => state.step);
  const answers = useStore(session.store, (state) => state.content.answers);
  const evidence = useStore(session.store, (state) => state.content.evidence);
  const answering = useMemo(() => new Answering(session, questions), [session, questions]);
  const granted = useMemo(() => grantKeys(questions), [questions]);
  const badges = useMemo(
    () => stepBadges(known, applicableAnswers(questions, answers), item),
    [known, questions, answers, item],
  );
  const onStep = useCallback((step: number) => session.store.setState({ step }), [session]);
  useLabelKeys(session, answering, granted);

  return (
    <Workspace
      item={item}
      rater={rater}
      reveal={false}
      step={step}
      onStep={onStep}
      evidence={evidence}
      badges={badges}
      heading={<QueueHeading session={session} queueView={queueView} />}
    >
      <LabelPanel
        session={session}
        answering={answering}
        granted={granted}
        item={item}
        onStep={onStep}
      />
    </Workspace>
  );
}

export function LabelScreen({ rater }: { rater: string }) {
  const { path, mode } = useStudy();
  const session = sessionOf(LabelSession, path, rater);
  const queueView = useStore(session.store, (state) => state.queueView);

  // Nothing shows until a reload, since the session's last view may predate a change of mode.
  const [isLoaded, setLoaded] = useState(false);
  useEffect(() => void session.load().then(() => setLoaded(true)), [session]);
  // A reload would drop a key, so it waits for the end of the queue or for a dialog, such as Import.
  const hasDialog = useApp((state) => state.dialog !== null);
  const isAtWork = !hasDialog && (!isLoaded || Boolean(queueView?.item));
  useHoldChanges(isAtWork);
  useOnChange(['items', 'queues'], () => void session.load());
  useActiveTime(session);
  useKeys({
    ArrowLeft: { name: 'Go back through your work', run: () => session.move('back') },
    ArrowRight: { name: 'Go forward through your work', run: () => session.move('forward') },
    'Mod+z': { name: 'Undo', run: () => undoLabel(session) },
  });

  const hints = (
    <>
      <span>
        <kbd>J</kbd> <kbd>K</kbd> step
      </span>
      <span>
        <kbd>E</kbd> evidence
      </span>
      <AllKeysButton />
    </>
  );
  return (
    <>
      {isLoaded && queueView?.item ? (
        <ItemToLabel
          key={queueView.item.id}
          session={session}
          rater={rater}
          queueView={queueView}
          item={queueView.item}
        />
      ) : (
        <main className="queue-end">
          <SaveFailure session={session} />
          {isLoaded && queueView && <QueueEnd session={session} queueView={queueView} />}
        </main>
      )}
      <StatusBar end={hints}>
        <SaveState session={session} />
        <span title={MODES[mode].description}>{MODES[mode].name}</span>
        <RubricInUse onChange={() => session.load()} />
      </StatusBar>
    </>
  );
}
