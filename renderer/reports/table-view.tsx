// biome-ignore-all lint/suspicious/noArrayIndexKey: a report's cells have no identity but their place.
import { Button, Dialog, DialogTrigger, Popover } from 'react-aria-components';
import { markerScene } from '../../core/reports/charts/marks.ts';
import { type Cell, type Table, visible } from '../../core/reports/document/model.ts';
import { integer } from '../../core/reports/document/numbers.ts';
import { footnotesOf } from '../../core/reports/document/tables.ts';
import { type Term, termDefinition, termName } from '../../core/reports/document/terms.ts';
import { Marks } from './marks.tsx';
import { Opener } from './prose-view.tsx';
import { setView, useToggle } from './reports-store.ts';
import './table.css';

const FIRST_ROWS = 12;
/** More rows than this would make the window slow, and nobody reads them there. */
const MOST_ROWS = 500;

function Explained({ term, name }: { term: Term; name: string }) {
  return (
    <DialogTrigger>
      <Button className="report-term">
        <span title={termDefinition(term)}>{visible(name)}</span>
      </Button>
      <Popover className="popover" offset={4}>
        <Dialog className="report-meaning" aria-label={termName(term)}>
          <strong>{termName(term)}</strong>
          <p>{termDefinition(term)}</p>
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

function Name({
  cell,
  chosenJudge,
  explains,
}: {
  cell: Cell;
  chosenJudge?: string;
  explains: boolean;
}) {
  const { text, term, judge, series, opens } = cell;
  if (term && explains) return <Explained term={term} name={text} />;
  const content = (
    <>
      {series !== undefined && (
        <svg width="11" height="11" aria-hidden>
          <Marks marks={markerScene(series).marks} />
        </svg>
      )}
      {visible(text)}
    </>
  );
  if (judge === undefined || chosenJudge === undefined) {
    return (
      <Opener opens={opens} look="link">
        {content}
      </Opener>
    );
  }
  return (
    <button
      type="button"
      className="report-judge"
      aria-pressed={judge === chosenJudge}
      onClick={() => setView({ judge, threshold: null })}
    >
      {content}
    </button>
  );
}

function Value({ cell, marks }: { cell: Cell; marks: string }) {
  const { text, interval, bounds, exact, opens, warns, reason } = cell;
  const isEstimate = exact?.low !== undefined;
  return (
    <Opener opens={opens} look={isEstimate ? 'report-estimate' : 'link'}>
      <span
        className={warns ? 'pill' : isEstimate ? 'report-value' : reason && 'muted'}
        data-tone={warns ? 'warning' : undefined}
      >
        {text}
        {marks && <sup title={reason}>{marks}</sup>}
      </span>
      {interval && (
        <>
          {' '}
          <small>{interval}</small>
        </>
      )}
      {bounds && (
        <>
          {' '}
          <small className="report-bounds">[{bounds}]</small>
        </>
      )}
    </Opener>
  );
}

interface TableViewProps {
  title: string;
  table: Table;
  chosenJudge?: string;
}

export function TableView({ title, table, chosenJudge }: TableViewProps) {
  const [isWhole, toggle] = useToggle(`rows of ${title}`);
  const { columns } = table;
  const total = table.rows.length;
  const isLong = total > FIRST_ROWS + 3;
  const rows = table.rows.slice(0, isLong && !isWhole ? FIRST_ROWS : MOST_ROWS);
  const { notes, marksOf } = footnotesOf({ columns, rows });
  const hasMeanings = columns.some(({ holds }) => holds === 'meaning');

  const cellView = (cell: Cell, index: number) => {
    const holds = columns[index]?.holds;
    if (holds === 'meaning')
      return (
        <td key={index} data-holds={holds}>
          {cell.text}
        </td>
      );
    if (holds === undefined)
      return (
        <td key={index}>
          <Value cell={cell} marks={marksOf(cell)} />
        </td>
      );
    return (
      <th key={index} scope="row" data-holds={holds}>
        <Name cell={cell} chosenJudge={chosenJudge} explains={!hasMeanings} />
        {cell.reason && <sup title={cell.reason}>{marksOf(cell)}</sup>}
      </th>
    );
  };
  return (
    <>
      <div className="report-table">
        <table aria-label={visible(title)}>
          <thead>
            <tr>
              {columns.map(({ name, term, holds }, index) => (
                <th key={index} scope="col" data-holds={holds}>
                  {term ? <Explained term={term} name={name} /> : visible(name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>{row.map(cellView)}</tr>
            ))}
          </tbody>
        </table>
      </div>
      {isLong && (
        <p className="report-note">
          <button type="button" className="link" onClick={toggle}>
            {isWhole
              ? 'Show fewer'
              : `Show ${total > MOST_ROWS ? `${MOST_ROWS} of` : 'all'} ${integer(total)}`}
          </button>
          {isWhole && total > MOST_ROWS && '. The CSV and Excel exports have every row.'}
        </p>
      )}
      {notes.length > 0 && (
        <p className="report-note report-footnotes">
          {notes.map(({ mark, text }) => (
            <span key={mark}>
              <sup>{mark}</sup> {text}{' '}
            </span>
          ))}
        </p>
      )}
    </>
  );
}
