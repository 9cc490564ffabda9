import type { OpenStudies } from '../study/open-studies.ts';

export function planHandlers(_studies: OpenStudies) {
  return {};
}
