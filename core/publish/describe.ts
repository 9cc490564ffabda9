import {
  type BundleField,
  type Examples,
  MOST_DISTINCT,
  type Published,
} from '../contract/publish.ts';
import { OF_SCORECARD } from '../import/logs/grouping-fields.ts';
import { counted } from '../util/plural.ts';

export function describePublished({ trajectories, labels, verdicts, labelers }: Published): string {
  return `${counted(trajectories, 'trajectory')}, ${counted(labels, 'label')} by ${counted(labelers, 'rater')}, and ${counted(verdicts, 'verdict')}`;
}

export function describeMention({ rater, place, excerpt }: Published['mentions'][number]): string {
  return `“${rater}” is still written out in ${place}: “…${excerpt}…”`;
}

/** Such as `12 values: “web”, “mobile”, …`. */
export function describeExamples({ examples, distinct }: Examples): string {
  const listed = examples.map((example) => `“${example}”`).join(', ');
  if (distinct <= examples.length) return listed;
  return `${counted(distinct, 'value')}${distinct < MOST_DISTINCT ? '' : ' or more'}: ${listed}, …`;
}

/** It says so where leaving the field out would take figures out of the bundle's report. */
export function describeField(field: BundleField): string {
  return (OF_SCORECARD.includes(field.name) ? 'In the scorecard. ' : '') + describeExamples(field);
}
