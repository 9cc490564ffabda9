import { useState } from 'react';
import { EXPORT_FORMATS, EXPORTS, exportKindSchema } from '../../core/export/kinds.ts';
import { attempt } from '../app/store.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { exportStudy } from './export-study.ts';
import { PublishDialog } from './publish-dialog.tsx';

export function ExportsSection() {
  const [isPublishing, setPublishing] = useState(false);
  useActions([{ name: 'Publish…', run: () => setPublishing(true) }]);
  return (
    <section className="field" aria-label="Export">
      <span>Export</span>
      <ul className="tally">
        {exportKindSchema.options.map((what) => (
          <li className="row" key={what}>
            <p className="spacer">
              {EXPORTS[what].name}
              <small>{EXPORTS[what].description}</small>
            </p>
            <MenuButton
              items={EXPORTS[what].formats.map((format) => ({
                name: EXPORT_FORMATS[format],
                run: () => attempt(() => exportStudy(what, { format })),
              }))}
            >
              Save as
            </MenuButton>
          </li>
        ))}
        <li className="row">
          <p className="spacer">
            Bundle to publish
            <small>Pseudonymous labels from which anyone gets the same report.</small>
          </p>
          <Button onClick={() => setPublishing(true)}>Publish…</Button>
        </li>
      </ul>
      {isPublishing && <PublishDialog onClose={() => setPublishing(false)} />}
    </section>
  );
}
