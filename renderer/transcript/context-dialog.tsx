import { lazy, Suspense } from 'react';
import type { ItemView } from '../../core/contract/library.ts';
import { counted } from '../../core/plural.ts';
import type { Context } from '../../core/trajectory.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { FieldList } from './field-list.tsx';
import { jsonRows } from './fields.ts';
import { VisibleText } from './visible-text.tsx';

const SourceEditor = lazy(async () => ({
  default: (await import('./source-editor.tsx')).SourceEditor,
}));

export const CONTEXT_TABS = [
  { id: 'system', name: 'System prompt' },
  { id: 'tools', name: 'Tools' },
  { id: 'state', name: 'Initial state' },
  { id: 'source', name: 'Source record' },
] as const;

export type ContextTab = (typeof CONTEXT_TABS)[number]['id'];

export interface SourceAccess {
  rater: string;
  reveal: boolean;
}

function Absent({ what }: { what: string }) {
  return <p className="muted">The log does not hold {what}.</p>;
}

function Tools({ tools }: Pick<Context, 'tools'>) {
  if (tools.length === 0) return <Absent what="the agent’s list of tools" />;
  return tools.map(({ name, description, parameters }, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a name can repeat, and no tool moves
    <div className="call" key={index}>
      <header>
        <VisibleText text={name} />
      </header>
      {description && (
        <p className="prose card-part">
          <VisibleText text={description} />
        </p>
      )}
      {parameters !== undefined && (
        <div className="card-part">
          <FieldList rows={jsonRows(parameters, null)} />
        </div>
      )}
    </div>
  ));
}

function Source({ item, rater, reveal }: SourceAccess & { item: string }) {
  const { data, error } = useCall('library.source', {
    study: useStudy().path,
    rater,
    item,
    reveal,
  });
  if (error) return <Banner tone="danger">{error.message}</Banner>;
  if (!data) return null;
  return (
    <>
      <p className="muted">
        {data.format} record{data.place ? `, from ${data.place}.` : '.'}
        {data.withheldFields > 0 &&
          ` Withheld while you are blind, as a possible hint: ${counted(data.withheldFields, 'field')}.`}
      </p>
      <Suspense>
        <SourceEditor text={JSON.stringify(data.record, null, 2)} />
      </Suspense>
    </>
  );
}

interface ContextDialogProps extends SourceAccess {
  item: ItemView;
  tab: ContextTab;
  onChange: (tab: ContextTab | null) => void;
}

export function ContextDialog({ item, tab, onChange, ...access }: ContextDialogProps) {
  const { system, tools, initialState } = item.trajectory.context;
  return (
    <Dialog title="Context" wide onClose={() => onChange(null)}>
      <div
        role="toolbar"
        className="row"
        tabIndex={-1}
        data-autofocus
        onKeyDown={(event) => {
          const at = CONTEXT_TABS.findIndex(({ id }) => id === tab);
          const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
          const next = step && CONTEXT_TABS.at((at + step) % CONTEXT_TABS.length);
          if (next) onChange(next.id);
          else if (event.key.toLowerCase() === 'c' && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            onChange(null);
          }
        }}
      >
        <Tabs label="Context" tabs={CONTEXT_TABS} current={tab} onChange={onChange} />
        <span className="spacer" />
        <span className="muted">
          <kbd>←</kbd> <kbd>→</kbd> switch <kbd>Esc</kbd> close
        </span>
      </div>
      <div className="context-body">
        {tab === 'system' &&
          (system ? (
            <p className="prose">
              <VisibleText text={system} />
            </p>
          ) : (
            <Absent what="a system prompt" />
          ))}
        {tab === 'tools' && <Tools tools={tools} />}
        {tab === 'state' &&
          (initialState === null ? (
            <Absent what="the environment’s initial state" />
          ) : (
            <FieldList rows={jsonRows(initialState, null)} />
          ))}
        {tab === 'source' && <Source item={item.id} {...access} />}
      </div>
    </Dialog>
  );
}
