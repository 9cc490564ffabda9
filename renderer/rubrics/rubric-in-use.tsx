import { useEffect, useEffectEvent, useState } from 'react';
import { createPortal } from 'react-dom';
import { attempt, useApp, useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Dialog } from '../ui/dialog.tsx';
import { RubricGuide } from './rubric-guide.tsx';

/**
 * Names the rubric in a status bar, and opens it to read. On coming back to the window it looks for
 * a version saved from the command line, lest an answer to old words count for a new meaning.
 */
export function RubricInUse({ onChange }: { onChange: () => Promise<void> }) {
  const { path, rubric } = useStudy();
  const [isReading, setReading] = useState(false);
  const read = () => setReading(true);
  useActions([{ name: 'Read the guidelines and definitions', run: read }]);

  const catchUp = useEffectEvent(() =>
    attempt(async () => {
      const study = await call('study.get', { study: path });
      if (study.rubric.id === rubric.id || useApp.getState().study?.path !== path) return;
      useApp.setState({ study });
      await onChange();
    }),
  );
  useEffect(() => {
    const listener = () => void catchUp();
    window.addEventListener('focus', listener);
    return () => window.removeEventListener('focus', listener);
  }, []);

  return (
    <>
      <button
        type="button"
        className="link truncate"
        title="Read the guidelines and definitions"
        onClick={read}
      >
        Rubric: {rubric.name} v{rubric.version}
      </button>
      {isReading &&
        createPortal(
          <Dialog title="Guidelines and definitions" wide onClose={() => setReading(false)}>
            <RubricGuide rubric={rubric} />
          </Dialog>,
          document.body,
        )}
    </>
  );
}
