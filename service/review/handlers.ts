import type { OpenStudies } from '../study/open-studies.ts';

export function reviewHandlers(_studies: OpenStudies) {
  return {};
}
