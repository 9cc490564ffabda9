import { writeFile } from 'node:fs/promises';
import type { Report } from '../../core/report/types.ts';
import { writeWhole } from '../export/write-file.ts';

export async function exportReport(report: Report, path: string): Promise<void> {
  await writeWhole(path, (file) => writeFile(file, `${JSON.stringify(report, null, 2)}\n`));
}
