import type { OpenStudies } from '../study/open-studies.ts';

export function packetHandlers(_studies: OpenStudies, _home: string) {
  return {};
}
