import { useState } from 'react';
import type { RubricVersion } from '../../core/model/rubric.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Button } from '../ui/button.tsx';
import { LoadFailure } from '../ui/empty-state.tsx';
import { Pill } from '../ui/pill.tsx';
import { ChangeList } from './change-list.tsx';
import { RubricGuide } from './rubric-guide.tsx';
import { SaveDialog } from './save-dialog.tsx';

export function RubricHistory() {
  const { data: history, error, refetch } = useCall('rubric.history', { study: useStudy().path });
  const [restoring, setRestoring] = useState<RubricVersion | null>(null);
  const close = () => setRestoring(null);
  if (error) return <LoadFailure message={error.message} retry={refetch} />;
  return (
    <div className="rubric-history">
      {history?.length === 1 && (
        <p className="muted">
          Once labeling has begun, each saved edit makes a version and is listed here.
        </p>
      )}
      {history?.map(({ rubric, labels, isReturned, changes }, index) => (
        <section className="card" key={rubric.id} aria-label={`Version ${rubric.version}`}>
          <header className="row">
            <h2>Version {rubric.version}</h2>
            {index === 0 && <Pill tone="good">in use</Pill>}
            {isReturned && <Pill tone="warning">came with a rater’s labels</Pill>}
            <span className="muted spacer">{counted(labels, 'label')} made under it</span>
            {index > 0 && <Button onClick={() => setRestoring(rubric)}>Go back to it…</Button>}
          </header>
          {changes && <ChangeList changes={changes} />}
          <details>
            <summary>Read it in full</summary>
            <RubricGuide rubric={rubric} />
          </details>
        </section>
      ))}
      {restoring && (
        <SaveDialog
          title={`Go back to version ${restoring.version}`}
          proposal={{ restore: restoring.id }}
          onSaved={() => {
            close();
            void refetch();
          }}
          onClose={close}
        />
      )}
    </div>
  );
}
