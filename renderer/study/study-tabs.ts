import { z } from 'zod';
import { showScreen } from '../app/actions.ts';
import { createDraftStore } from '../drafts/draft-store.ts';

export const STUDY_TABS = [
  { id: 'overview', name: 'Overview' },
  { id: 'rubric', name: 'Rubric' },
  { id: 'plan', name: 'Plan' },
  { id: 'packets', name: 'Packets' },
  { id: 'progress', name: 'Progress' },
  { id: 'backups', name: 'Backups' },
] as const;

export type StudyTab = (typeof STUDY_TABS)[number]['id'];

export const useStudyTab = createDraftStore(
  'study',
  z.object({ tab: z.enum(STUDY_TABS.map(({ id }) => id)).default('overview') }),
);

export function showStudyTab(tab: StudyTab): void {
  useStudyTab.setState({ tab });
  showScreen('study');
}
