import { ChevronRight, Download, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { RECALIBRATION_NAMES } from '../../core/judges/recalibrated/definition.ts';
import { type Panel, plainText, visible } from '../../core/reports/document/model.ts';
import { Button } from '../ui/button.tsx';
import { useBusy } from '../ui/use-busy.ts';
import { useReportActions } from './actions.ts';
import { FigureView } from './figure-view.tsx';
import { ProseView } from './prose-view.tsx';
import { setView, useToggle } from './reports-store.ts';
import { TableView } from './table-view.tsx';

interface PanelProps {
  panel: Panel;
  chosenJudge?: string;
}

function SaveRecalibration({ judge, methods }: NonNullable<Panel['recalibrates']>) {
  const { saveRecalibration } = useReportActions();
  const [isSaving, run] = useBusy();
  return (
    <div className="row">
      {methods.map((method) => (
        <Button
          key={String(method)}
          disabled={isSaving}
          onClick={() => run(() => saveRecalibration(judge, method))}
        >
          Save{' '}
          {typeof method === 'string' ? `${RECALIBRATION_NAMES[method]} fit` : 'this threshold'} as
          a new judge
        </Button>
      ))}
    </div>
  );
}

function PanelBody({ panel, chosenJudge, asTable = false }: PanelProps & { asTable?: boolean }) {
  const { title, figure, notes, recalibrates } = panel;
  const table = (asTable && figure?.table) || panel.table;
  return (
    <>
      {table ? (
        <TableView title={title} table={table} chosenJudge={chosenJudge} />
      ) : (
        figure && <FigureView title={title} figure={figure} />
      )}
      {notes?.map((note) => (
        <p key={plainText(note)} className="report-note">
          <ProseView prose={note} />
        </p>
      ))}
      {recalibrates && <SaveRecalibration {...recalibrates} />}
    </>
  );
}

export function PanelView({ panel, chosenJudge }: PanelProps) {
  const { title, caption, span, choice, figure } = panel;
  const { exportFigure } = useReportActions();
  const [asTable, toggle] = useToggle(`table of ${title}`);
  return (
    <section className="card report-panel" data-span={span} aria-label={visible(title)}>
      <header>
        <div className="row">
          <h2 className="spacer truncate" title={visible(title)}>
            {visible(title)}
          </h2>
          {choice && choice.among.length > 1 && (
            <select
              aria-label={choice.label}
              value={choice.chosen}
              onChange={(event) => setView({ [choice.of]: event.target.value })}
            >
              {choice.among.map(({ id, name }) => (
                <option key={id} value={id}>
                  {visible(name)}
                </option>
              ))}
            </select>
          )}
          {figure?.table && (
            <Button
              look="quiet"
              aria-label="Show as a table"
              title="Show as a table"
              aria-pressed={asTable}
              onClick={toggle}
            >
              <Table2 />
            </Button>
          )}
          {figure && (
            <Button
              look="quiet"
              aria-label="Save as SVG"
              title="Save as SVG"
              onClick={() => exportFigure(title)}
            >
              <Download />
            </Button>
          )}
        </div>
        {caption && <p className="report-note">{visible(caption)}</p>}
      </header>
      <PanelBody panel={panel} chosenJudge={chosenJudge} asTable={asTable} />
    </section>
  );
}

/** A rarer statistic, one click away. It stays open when the reader turns to another judge. */
export function FoldedPanel({
  panel,
  chosenJudge,
  children,
}: PanelProps & { children?: ReactNode }) {
  const [isOpen, toggle] = useToggle(`fold of ${panel.title.split(':')[0]}`);
  return (
    <section className="report-fold" aria-label={visible(panel.title)}>
      <h3>
        <button type="button" className="row" aria-expanded={isOpen} onClick={toggle}>
          <ChevronRight />
          {visible(panel.title)}
          <span className="muted truncate">{visible(panel.caption ?? '')}</span>
        </button>
      </h3>
      {isOpen && (
        <div className="report-panel">
          <PanelBody panel={panel} chosenJudge={chosenJudge} />
          {children}
        </div>
      )}
    </section>
  );
}
