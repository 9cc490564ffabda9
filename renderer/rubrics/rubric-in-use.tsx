import { useEffect, useEffectEvent, useState } from 'react';
import { createPortal } from 'react-dom';
import type { RubricVersion } from '../../core/model/rubric.ts';
import { notify, useApp, useStudy } from '../app/store.ts';
import { useActions } from '../palette/use-actions.ts';
import { Dialog } from '../ui/dialog.tsx';
import { RubricGuide } from './rubric-guide.tsx';

/**
 * Names the rubric in a status bar, and opens it to read. A version that is saved elsewhere takes
 * over at once, since an answer to the old words would count for the new meaning.
 */
export function RubricInUse({ onChange }: { onChange: () => Promise<void> }) {
  const { rubric } = useStudy();
  const [isReading, setReading] = useState(false);
  const read = () => setReading(true);
  useActions([{ name: 'Read the guidelines and definitions', run: read }]);

  const adopt = useEffectEvent(async ({ version }: RubricVersion) => {
    await onChange();
    notify(`The rubric has changed to version ${version}.`);
  });
  useEffect(
    () =>
      useApp.subscribe(({ study }, { study: before }) => {
        if (study && study.path === before?.path && study.rubric.id !== before.rubric.id)
          void adopt(study.rubric);
      }),
    [],
  );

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
