import { useState } from 'react';
import { commaList, type ImportOptions, importOptionsSchema } from '../../core/import/entries.ts';
import type { TablePreview } from '../../core/import/table-preview.ts';
import type { Question } from '../../core/model/rubric.ts';
import { counted } from '../../core/util/plural.ts';
import { useCall } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { fileName } from '../ui/file-name.ts';
import { ColumnMeanings } from './column-meanings.tsx';
import { COLUMN_ROLES, columnRoleOf, ratesAnything, withRole } from './column-roles.ts';
import { abbreviateList } from './listed.ts';
import { OptionField } from './option-field.tsx';
import { Warnings } from './warnings.tsx';

const SCALES = {
  nominal: 'Unordered categories',
  ordinal: 'Ordered categories',
  interval: 'Measurements',
  set: 'Sets, joined with ;',
};

function describeQuestion({ title, type, options, positive }: Question): string {
  const names = options.map(({ id, name }) => (id === positive ? `${name} (positive)` : name));
  return `${title}: ${abbreviateList(names, type === 'ordinal' ? ' < ' : ', ') || type}`;
}

function Outcome({ preview }: { preview: TablePreview }) {
  const { problem, counts, raters, judges, questions, rejected, warnings } = preview;
  if (problem) return <Banner tone="warning">{problem}</Banner>;
  const [first] = rejected;
  return (
    <>
      <dl className="facts" aria-label="What this would import">
        <div>
          <dt>Items</dt>
          <dd>{counts.items.toLocaleString('en')}</dd>
        </div>
        <div>
          <dt>Raters</dt>
          <dd>
            {raters.length > 0
              ? `${abbreviateList(raters)} (${counted(counts.labels, 'label')})`
              : 'none'}
          </dd>
        </div>
        <div>
          <dt>Judges</dt>
          <dd>
            {judges.length > 0
              ? `${abbreviateList(judges)} (${counted(counts.verdicts, 'verdict')})`
              : 'none'}
          </dd>
        </div>
        <div>
          <dt>Questions</dt>
          <dd>
            {questions.map((question) => (
              <p key={question.id}>{describeQuestion(question)}</p>
            ))}
          </dd>
        </div>
      </dl>
      <Warnings warnings={warnings} />
      {first && (
        <Banner tone="warning">
          {counted(counts.rejected, 'record')} would be rejected. The first is at {first.location}:{' '}
          {first.reason}
        </Banner>
      )}
    </>
  );
}

interface TableSetupProps {
  study: string | undefined;
  tables: string[];
  options: ImportOptions;
  onChange: (changes: ImportOptions) => void;
}

/** Shows how a ratings table would be read, and lets the user correct that. */
export function TableSetup({ study, tables, options, onChange }: TableSetupProps) {
  const [path, setPath] = useState(tables[0] ?? '');
  const { data: preview, error } = useCall(
    'import.preview',
    { study, path, options },
    { keepPrevious: true },
  );
  if (error) return <Banner tone="danger">{error.message}</Banner>;
  if (!preview) return <progress aria-label="Reading the table" />;

  const isSpeltOut = Object.keys(COLUMN_ROLES).some((role) => role in options);
  const mapping = isSpeltOut ? options : (preview.mapping ?? {});
  return (
    <>
      <div className="row">
        <strong className="spacer">{preview.format}</strong>
        {tables.length > 1 && (
          <select
            aria-label="Table to preview"
            value={path}
            onChange={(event) => setPath(event.target.value)}
          >
            {tables.map((table) => (
              <option key={table} value={table}>
                {fileName(table)}
              </option>
            ))}
          </select>
        )}
      </div>
      <div className="table-preview">
        <table>
          <thead>
            <tr>
              {preview.header.map((column, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a header can repeat a name
                <th key={index} data-used={columnRoleOf(mapping, column) !== undefined}>
                  <div className="truncate" title={column}>
                    {column || '\u00a0'}
                  </div>
                  <select
                    aria-label={`Role of ${column}`}
                    value={columnRoleOf(mapping, column) ?? ''}
                    onChange={(event) => onChange(withRole(mapping, column, event.target.value))}
                  >
                    <option value="">Other</option>
                    {Object.entries(COLUMN_ROLES).map(([role, name]) => (
                      <option key={role} value={role}>
                        {name}
                      </option>
                    ))}
                  </select>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {preview.rows.slice(0, 4).map((row, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: rows and cells never move
              <tr key={index}>
                {row.map((cell, column) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: as above
                  <td key={column} className="truncate">
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <ColumnMeanings columns={preview.columns} options={options} onChange={onChange} />
      {preview.mapping === null && !ratesAnything(mapping) ? (
        <Banner>
          Say what the columns hold. A wide table has a column for each rater or judge. A long one
          has a column that names the rater, and another for the label.
        </Banner>
      ) : (
        <Outcome preview={preview} />
      )}
      <details>
        <summary>Define the question</summary>
        <div className="option-fields">
          <OptionField
            name="Question"
            placeholder="safety"
            hint="What the labels answer."
            onChange={(question) => onChange({ question })}
          />
          <label className="field">
            <span>Scale</span>
            <select
              onChange={(event) =>
                onChange({
                  scale: importOptionsSchema.shape.scale.parse(event.target.value || undefined),
                })
              }
            >
              <option value="">Detect</option>
              {Object.entries(SCALES).map(([scale, name]) => (
                <option key={scale} value={scale}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <OptionField
            name="Categories"
            hint="From low to high, with commas between."
            onChange={(text) => onChange({ order: commaList(text) })}
          />
          <OptionField
            name="Positive label"
            hint="What recall and probabilities refer to."
            onChange={(positive) => onChange({ positive })}
          />
        </div>
      </details>
    </>
  );
}
