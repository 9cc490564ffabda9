import { type ReactNode, useState } from 'react';
import type { Option } from '../../core/model/rubric.ts';
import { counted } from '../../core/util/plural.ts';
import { useApp, useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { VisibleText } from '../transcript/visible-text.tsx';
import { ExampleDialog } from './example-dialog.tsx';
import './examples.css';

export type Example = NonNullable<Option['examples']>[number];

interface ExampleListProps {
  option: Option;
  /** What to show beside each example. */
  children: (example: Example, index: number) => ReactNode;
}

/**
 * Mounting this records that the rater has seen the examples' answers, so mount it only when it is
 * in view.
 */
export function ExampleList({ option: { name, examples = [] }, children }: ExampleListProps) {
  const rater = useApp((state) => state.rater) ?? '';
  const items = examples.map(({ item }) => item);
  const { data: openings, error } = useCall('rubric.examples', {
    study: useStudy().path,
    rater,
    items,
  });
  const [reading, setReading] = useState<Example | null>(null);
  if (error) return <p role="alert">{error.message}</p>;
  return (
    <ul className="example-list">
      {openings?.map((opening, index) => {
        const example = examples[index];
        return (
          example && (
            // biome-ignore lint/suspicious/noArrayIndexKey: a file may list one trajectory twice
            <li key={index}>
              {opening === null ? (
                <span className="muted">A trajectory that is not in this study</span>
              ) : (
                <button
                  type="button"
                  className="link truncate"
                  dir="auto"
                  title="Read this example"
                  onClick={() => setReading(example)}
                >
                  <VisibleText text={opening.replace(/\s+/g, ' ') || `Example ${index + 1}`} />
                </button>
              )}
              {children(example, index)}
            </li>
          )
        );
      })}
      {reading && <ExampleDialog option={name} {...reading} onClose={() => setReading(null)} />}
    </ul>
  );
}

/** An option's examples for a rater, folded under the option's definition. */
export function OptionExamples({ option }: { option: Option }) {
  const [isOpen, setOpen] = useState(false);
  if (!option.examples?.length) return null;
  return (
    <details
      className="definition option-examples"
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{counted(option.examples.length, 'example')}</summary>
      {isOpen && (
        <ExampleList option={option}>
          {({ note }) =>
            note && (
              <p className="own-lines" dir="auto">
                {note}
              </p>
            )
          }
        </ExampleList>
      )}
    </details>
  );
}
