import { EXPORT_FORMATS, EXPORTS, exportKindSchema } from '../../core/exports.ts';
import { attempt } from '../app/store.ts';
import { MenuButton } from '../ui/menu-button.tsx';
import { exportStudy } from './export-study.ts';

export function ExportsSection() {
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
                run: () => attempt(() => exportStudy(what, undefined, format)),
              }))}
            >
              Save as
            </MenuButton>
          </li>
        ))}
      </ul>
    </section>
  );
}
