import type { Params } from '../../core/contract/index.ts';
import {
  describeExport,
  EXPORT_FORMATS,
  EXPORTS,
  type ExportFormat,
  type ExportKind,
} from '../../core/export/kinds.ts';
import { notify, useApp } from '../app/store.ts';
import { call } from '../client.ts';
import { host } from '../host/index.ts';
import { fileNameFor } from '../ui/file-name.ts';

/** Saves the whole study, or what a query chooses. A browser, which cannot ask, gets `format`. */
export async function exportStudy(
  what: ExportKind,
  {
    format = what === 'labels' ? 'csv' : EXPORTS[what].formats[0],
    ...options
  }: Omit<Params<'export.write'>, 'study' | 'what' | 'path'> & { format?: ExportFormat } = {},
): Promise<void> {
  const { study } = useApp.getState();
  if (!study) return;
  const extensions = [...new Set([format, ...EXPORTS[what].formats])];
  const request = {
    suggestedName: fileNameFor(`${study.name} ${what}`, format),
    formats: extensions.map((extension) => ({ name: EXPORT_FORMATS[extension], extension })),
  };
  await host.saveFile(request, async (path) => {
    notify(
      describeExport(
        what,
        await call('export.write', { study: study.path, what, path, ...options }),
      ),
    );
  });
}
