import type { Published } from './contract/publishing.ts';
import { counted } from './plural.ts';

export function describePublished({ trajectories, labels, verdicts, labelers }: Published): string {
  return `${counted(trajectories, 'trajectory')}, ${counted(labels, 'label')} by ${counted(labelers, 'rater')}, and ${counted(verdicts, 'verdict')}`;
}

export function describeMention({ rater, place, excerpt }: Published['mentions'][number]): string {
  return `“${rater}” is still written out in ${place}: “…${excerpt}…”`;
}
