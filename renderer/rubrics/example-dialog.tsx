import { useMemo } from 'react';
import { createPortal } from 'react-dom';
import type { Result } from '../../core/contract/index.ts';
import { useApp, useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { BlockView } from '../transcript/block-view.tsx';
import { contextBlocks, stepBlocks } from '../transcript/blocks.ts';
import { blockKey, guessHeight } from '../transcript/layout.ts';
import { MarksContext } from '../transcript/passage.tsx';
import { VirtualList } from '../transcript/virtual-list.tsx';
import { Banner } from '../ui/banner.tsx';
import { Dialog } from '../ui/dialog.tsx';
import '../transcript/transcript.css';

function Transcript({ steps, context }: Result<'rubric.example'>) {
  const marks = useMemo(() => {
    const view = { raw: false, wholeStates: new Set<number>() };
    const ofSteps = stepBlocks(steps, context.initialState, view);
    return { blocks: [...ofSteps, ...contextBlocks(context, view)] };
  }, [steps, context]);
  return (
    <MarksContext value={marks}>
      <VirtualList
        label="Example transcript"
        rows={marks.blocks}
        {...{ keyOf: blockKey, guessHeight }}
      >
        {(block) => <BlockView block={block} step={steps[block.step - 1]} />}
      </VirtualList>
    </MarksContext>
  );
}

interface ExampleDialogProps {
  option: string;
  item: string;
  note?: string;
  onClose: () => void;
}

/**
 * Rendered outside the label's form, so that it does not inherit that form's styles or disabled
 * state.
 */
export function ExampleDialog({ option, item, note, onClose }: ExampleDialogProps) {
  const rater = useApp((state) => state.rater) ?? '';
  const { data, error } = useCall('rubric.example', { study: useStudy().path, rater, item });
  return createPortal(
    <Dialog title={`An example of “${option}”`} wide onClose={onClose}>
      {note && (
        <Banner>
          <p className="own-lines" dir="auto">
            {note}
          </p>
        </Banner>
      )}
      {error && <Banner tone="danger">{error.message}</Banner>}
      <div className="reading example-transcript">{data && <Transcript {...data} />}</div>
    </Dialog>,
    document.body,
  );
}
