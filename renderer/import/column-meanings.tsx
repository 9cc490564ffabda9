import type { ImportOptions } from '../../core/import/entries.ts';
import type { ColumnMeaning } from '../../core/import/tables/column-meaning.ts';
import { shareIn } from '../../core/import/tables/spelling.ts';
import { Banner } from '../ui/banner.tsx';

interface ColumnMeaningsProps {
  columns: ColumnMeaning[];
  options: ImportOptions;
  onChange: (changes: ImportOptions) => void;
}

function withSetting<Value>(settings: Record<string, Value> = {}, column: string, value?: Value) {
  const { [column]: _, ...others } = settings;
  return value === undefined ? others : { ...others, [column]: value };
}

/**
 * Asks which answer a 1, or a high score, means in each column. The import waits until all are
 * answered.
 */
export function ColumnMeanings({ columns, options, onChange }: ColumnMeaningsProps) {
  if (columns.length === 0) return null;
  return (
    <section className="column-meanings" aria-label="What the numbers mean">
      {columns.some(({ means }) => means === null) && (
        <Banner tone="warning">
          A name below could be read either way. Choose what it means before you import.
        </Banner>
      )}
      {columns.map(({ column, options: answers, means, isScore, threshold }) => (
        <div key={column}>
          <label>
            <span>
              In <strong>{column}</strong>, {isScore ? 'a high score' : '1, true or yes'} means
            </span>
            <select
              required
              value={means ?? ''}
              onChange={(event) =>
                onChange({ trueMeans: withSetting(options.trueMeans, column, event.target.value) })
              }
            >
              {means === null && <option value="">Choose…</option>}
              {answers.map((answer) => (
                <option key={answer}>{answer}</option>
              ))}
            </select>
          </label>
          {threshold !== undefined && (
            <label>
              <span>from</span>
              <input
                aria-label={`Threshold of ${column}`}
                inputMode="decimal"
                placeholder={String(Number(threshold.toPrecision(4)))}
                onChange={(event) =>
                  onChange({
                    threshold: withSetting(options.threshold, column, shareIn(event.target.value)),
                  })
                }
              />
              <span>up</span>
            </label>
          )}
        </div>
      ))}
    </section>
  );
}
