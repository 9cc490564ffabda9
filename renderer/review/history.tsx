import { History } from 'lucide-react';
import { useState } from 'react';
import type { Params } from '../../core/contract/index.ts';
import type { Happening } from '../../core/contract/review.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { AnswerFacts } from '../library/reader-panel.tsx';
import { VisibleText } from '../transcript/visible-text.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { moment } from '../ui/moment.ts';
import { Pill } from '../ui/pill.tsx';
import { useKeys } from '../ui/use-keys.ts';
import './history.css';

type Access = Omit<Params<'review.history'>, 'study'>;

const WITHHELD = { labels: 'other people’s work', verdicts: 'verdicts' };

function Entry({ at, what, facts, answers = [], note, byJudge, isReplaced }: Happening) {
  return (
    <li data-judge={byJudge}>
      <time className="muted">{at && moment(at)}</time>
      <div>
        <p>
          <strong dir="auto">{what}</strong> {isReplaced && <Pill>since replaced</Pill>}
        </p>
        {facts.length > 0 && <p className="muted">{facts.join(' · ')}</p>}
        {answers.length > 0 && (
          <AnswerFacts answers={answers} absent={byJudge ? 'Failed' : 'Cannot tell'} />
        )}
        {note && (
          <p className="remark" dir="auto">
            <VisibleText text={note} />
          </p>
        )}
      </div>
    </li>
  );
}

function HistoryDialog({ onClose, ...access }: Access & { onClose: () => void }) {
  const { data, error } = useCall('review.history', { study: useStudy().path, ...access });
  const withheld = data?.withheld.map((what) => WITHHELD[what]) ?? [];
  return (
    <Dialog title="History" onClose={onClose}>
      {error && <Banner tone="danger">{error.message}</Banner>}
      {withheld.length > 0 && (
        <Banner>This leaves out {withheld.join(' and ')}, which you are not being shown.</Banner>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <ol className="item-history" aria-label="Oldest first" tabIndex={0} data-autofocus>
        {data?.happenings.map((happening, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a history's entries never move
          <Entry key={index} {...happening} />
        ))}
      </ol>
    </Dialog>
  );
}

/** Opens a trajectory's history, as far as the service lets this person see it. */
export function HistoryButton(access: Access) {
  const [isOpen, setOpen] = useState(false);
  useKeys({ 'Shift+h': { name: 'Show this trajectory’s history', run: () => setOpen(true) } });
  return (
    <>
      <Button look="quiet" title="Shift H" onClick={() => setOpen(true)}>
        <History /> History
      </Button>
      {isOpen && <HistoryDialog {...access} onClose={() => setOpen(false)} />}
    </>
  );
}
