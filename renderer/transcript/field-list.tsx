import type { FieldRow } from './fields.ts';
import { Passage } from './passage.tsx';
import { VisibleText } from './visible-text.tsx';

const INDENT = 12;
const DEEPEST_INDENT = 6;

export function FieldList({ rows }: { rows: FieldRow[] }) {
  const [only] = rows;
  if (rows.length === 1 && only?.name === '' && only.value) {
    return (
      <div className="field-value" data-empty={only.value.text === '' || undefined}>
        <Passage excerpt={only.value} />
      </div>
    );
  }
  return (
    <dl className="field-list">
      {rows.map(({ depth, name, value, isText }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names repeat, and rows never move
        <div key={index}>
          <dt style={{ paddingInlineStart: Math.min(depth, DEEPEST_INDENT) * INDENT }}>
            <VisibleText text={name} />
          </dt>
          <dd
            className="field-value"
            data-literal={!isText || undefined}
            data-empty={value?.text === '' || undefined}
          >
            {value && <Passage excerpt={value} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}
