import type { Client } from '../contract/index.ts';
import type { ImportStatus } from '../contract/transfer.ts';

export type ImportProgress = Extract<ImportStatus, { state: 'running' }>;
export type ImportEnding = Exclude<ImportStatus, ImportProgress>;

export async function followImport(
  call: Client,
  job: string,
  onProgress: (progress: ImportProgress) => void = () => {},
): Promise<ImportEnding> {
  for (;;) {
    const status = await call('import.status', { job });
    if (status.state !== 'running') return status;
    onProgress(status);
  }
}
