import type { OpenStudies } from '../study/open-studies.ts';

export function rubricHandlers(_studies: OpenStudies) {
  return {};
}
