import type { Warning } from '../../core/import/entries.ts';
import { Banner } from '../ui/banner.tsx';
import { fileName } from '../ui/file-name.ts';

export function Warnings({ warnings }: { warnings: Warning[] }) {
  return warnings.map(({ file, message }) => (
    <Banner key={`${file} ${message}`} tone="warning">
      {fileName(file)}: {message}
    </Banner>
  ));
}
