import type { OpenStudies } from '../study/open-studies.ts';

export function backupHandlers(_studies: OpenStudies, _home: string) {
  return {};
}
